package dev.dataflow.e2e;

import static org.assertj.core.api.Assertions.assertThat;

/** Changes pods as they are made, as Kueue and a service mesh do, where a job's annotations ask for it. */
final class Admission {
    private static final String POLICY = """
            apiVersion: admissionregistration.k8s.io/v1beta1
            kind: MutatingAdmissionPolicy
            metadata: {name: NAME}
            spec:
              matchConstraints:
                resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
              matchConditions: [{name: asked, expression: "CONDITION"}]
              reinvocationPolicy: Never
              mutations: [{patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{spec: Object.spec{CHANGE}}"}}]
            ---
            apiVersion: admissionregistration.k8s.io/v1beta1
            kind: MutatingAdmissionPolicyBinding
            metadata: {name: NAME}
            spec: {policyName: NAME}
            """;

    private static boolean installed;

    private Admission() {}

    private static void installOnce() {
        if (installed) {
            return;
        }
        installed = true;
        install(
                "gate",
                "object.metadata.?annotations.gate.orValue('-') == object.metadata.?labels['dataflow.dev/stage'].orValue('')",
                "schedulingGates: [Object.spec.schedulingGates{name: 'injected'}]");
        install(
                "sidecar",
                "object.metadata.?annotations.sidecar.hasValue()",
                "containers: [Object.spec.containers{name: 'injected', image: 'localhost/busybox:latest', imagePullPolicy: 'Never'}],"
                        + " terminationGracePeriodSeconds: 1");
    }

    /** The field of a spec that holds the pods of a stage back. */
    static String gate(String stage) {
        installOnce();
        return "runner: {annotations: {gate: '" + stage + "'}}\n";
    }

    static String sidecar() {
        installOnce();
        return "runner: {annotations: {sidecar: mesh}}\n";
    }

    /** Lets the pods that are held back now go. */
    static void openGates() {
        Cluster.runnerPods().stream()
                .filter(pod -> !pod.getSpec().getSchedulingGates().isEmpty())
                .forEach(pod -> Cluster.run(
                        "",
                        "kubectl",
                        "patch",
                        "pod",
                        pod.getMetadata().getName(),
                        "--patch",
                        "{\"spec\": {\"schedulingGates\": null}}"));
    }

    private static void install(String name, String condition, String change) {
        // Server-side, since the other process may be making it just now.
        Cluster.run(
                        POLICY.replace("NAME", name)
                                .replace("CONDITION", condition)
                                .replace("CHANGE", change),
                        "kubectl apply --server-side --force-conflicts -f -".split(" "))
                .ok();
        Cluster.eventually(() -> assertThat(Cluster.sh(
                        "kubectl run probe --image=none --dry-run=server -o yaml --labels=dataflow.dev/stage=1 --annotations="
                                + name + "=1"))
                .contains("name: injected"));
    }
}
