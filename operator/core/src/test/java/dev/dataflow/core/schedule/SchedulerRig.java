package dev.dataflow.core.schedule;

import static dev.dataflow.core.Specs.spec;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.core.Specs;
import dev.dataflow.core.executiongraph.Execution;
import dev.dataflow.core.status.StatusView;
import dev.dataflow.model.Json;
import dev.dataflow.model.failure.Failure;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.plan.Assignment;
import dev.dataflow.model.plan.Outline;
import dev.dataflow.model.plan.ResultKeys;
import dev.dataflow.model.plan.TaskId;
import dev.dataflow.model.report.Report;
import dev.dataflow.model.spec.JobSpec;
import dev.dataflow.model.status.JobStatus;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Drives the scheduler by hand. The job is a (3 tasks), hashed to b (3 tasks), hashed to out (3 tasks). */
abstract class SchedulerRig {
    static final String[] STEPS = {
        "'name': 'a', 'generate': {'rows': 1}", "'name': 'b', 'map': 'x'", "'name': 'out', 'take': 1"
    };
    static final Report DONE = new Report.Committed(10, 100);

    final Map<Execution, Observation.State> pods = new LinkedHashMap<>();
    final Map<String, Assignment.Work> work = new HashMap<>();
    final Map<String, Decision.Launch> launched = new HashMap<>();
    final Map<Execution, Long> since = new HashMap<>();
    final Map<String, String> nodes = new HashMap<>();
    Job job = job("'parallelism': 3", 100);
    Instant now = Instant.EPOCH;
    Ledger ledger = Ledger.startAlone(job.spec(), now);

    static Job job(String fields, int maxRunningPods) {
        return job(spec(fields, STEPS), maxRunningPods);
    }

    static Job job(JobSpec spec, int maxRunningPods) {
        return new Job("test", spec, Job.Capacity.ofPods(maxRunningPods), new Assignment.ResultForm(100, false), false);
    }

    static Outline outline(long bytes) {
        return new Specs.Nodes()
                .source("a", bytes)
                .node("b", "a HASH k")
                .sink("out", "b HASH j")
                .outline();
    }

    static Report failure(FailureCode code) {
        return new Report.Failed(Failure.of(code, "it broke"));
    }

    static Report lost(int stage, int task) {
        return new Report.Failed(new Failure(FailureCode.EXCHANGE_LOST, null, "gone", new TaskId(stage, task)));
    }

    /** The plan's report, with a key for each node and link that changes from a step onwards. */
    static Report planned(Outline outline, String editedStep) {
        Map<Integer, String> nodes = new HashMap<>();
        Map<Integer, String> links = new HashMap<>();
        String edit = "";
        for (Outline.Node node : outline.nodes()) {
            node.inputs().forEach(link -> links.put(link.id(), "from " + nodes.get(link.from())));
            edit += node.step().equals(editedStep) ? " edited" : "";
            nodes.put(node.id(), node.step() + edit);
        }
        return new Report.Planned(outline, new ResultKeys(nodes, links));
    }

    static Report planned(Outline outline) {
        return planned(outline, "");
    }

    /** Gives the pods whose names start so another state. */
    void set(String prefix, Observation.State state) {
        pods.replaceAll((pod, before) -> pod.name().startsWith(prefix) ? state : before);
    }

    List<String> podNames() {
        return pods.keySet().stream().map(Execution::name).toList();
    }

    List<Observation> observations() {
        return pods.entrySet().stream()
                .map(pod -> new Observation(
                        pod.getKey(),
                        pod.getValue(),
                        since.get(pod.getKey()),
                        nodes.get(pod.getKey().name())))
                .toList();
    }

    List<String> decide() {
        return act(Scheduler.decide(job, ledger, observations(), now));
    }

    /** The ledger goes through its stored form each time, as if the operator had restarted. */
    List<String> act(Decision decision) {
        ledger = Json.read(Json.write(decision.ledger()), Ledger.class);
        assertThat(ledger).isEqualTo(decision.ledger());
        decision.removals().forEach(pods::remove);
        if (decision.drained() != null) {
            pods.put(decision.drained(), new Observation.Ended(failure(FailureCode.POD_LOST), false));
        }
        for (Decision.Launch launch : decision.launches()) {
            pods.put(launch.execution(), new Observation.Running());
            work.put(launch.execution().name(), launch.work());
            launched.put(launch.execution().name(), launch);
            since.put(launch.execution(), now.toEpochMilli());
        }
        return decision.launches().stream()
                .map(launch -> launch.execution().name())
                .toList();
    }

    void end(String prefix, Report report) {
        pods.replaceAll((pod, state) -> pod.name().startsWith(prefix) && state instanceof Observation.Running
                ? new Observation.Ended(report, true)
                : state);
    }

    List<String> after(String prefix, Report report) {
        end(prefix, report);
        List<String> started = new ArrayList<>(decide());
        now = now.plusSeconds(60);
        started.addAll(decide());
        return started;
    }

    List<String> planned() {
        decide();
        return after("r1-plan", planned(outline(1)));
    }

    /** Starts a job anew, up to the decision after its plan task's report. */
    List<String> start(JobSpec spec, int maxRunningPods, Specs.Nodes nodes) {
        job = job(spec, maxRunningPods);
        ledger = Ledger.startAlone(spec, now);
        decide();
        end("r1-plan", planned(nodes.outline()));
        return decide();
    }

    Assignment.Compute compute(String pod) {
        return (Assignment.Compute) work.get(pod);
    }

    JobStatus status() {
        return new StatusView(ledger, observations(), null).render(1, now);
    }

    void startWithHeadStarts() {
        job = new Job(job.name(), job.spec(), Job.Capacity.ofPods(100), job.results(), true);
        decide();
        end("r1-plan", planned(outline(1)));
        assertThat(decide()).containsExactly("r1-s1-0-a1", "r1-s1-1-a1", "r1-s1-2-a1");
        assertThat(decide()).containsExactly("r1-s2-0-a1", "r1-s2-1-a1", "r1-s2-2-a1");
        assertThat(decide()).containsExactly("r1-s3-0-a1", "r1-s3-1-a1", "r1-s3-2-a1");
        assertThat(decide()).containsExactly("r1-finish-a1");
    }
}
