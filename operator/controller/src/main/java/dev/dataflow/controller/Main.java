package dev.dataflow.controller;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.StreamReadConstraints;
import com.sun.net.httpserver.HttpServer;
import dev.dataflow.model.Json;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.api.config.LeaderElectionConfigurationBuilder;
import io.javaoperatorsdk.operator.processing.retry.GenericRetry;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Clock;
import java.time.Duration;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** Starts the operator, with the chart's values in {@code DATAFLOW_SETTINGS}. */
public final class Main {
    private static final int PROBE_PORT = 8080;

    /** A job has at most one at a time, and they mostly wait for the API server. */
    private static final int THREADS = 16;

    private Main() {}

    public static void main(String[] args) throws IOException {
        // A key of params may be as long as the API server allows, and Jackson would refuse the whole list of jobs for
        // it.
        StreamReadConstraints.overrideDefaultStreamReadConstraints(
                StreamReadConstraints.builder().maxNameLength(Integer.MAX_VALUE).build());
        Settings settings = Json.read(requireNonNull(System.getenv("DATAFLOW_SETTINGS")), Settings.class);
        KubernetesClient client = new KubernetesClientBuilder()
                // A call that fails is retried with its job's next reconciliation, and holds no thread until then.
                .withConfig(new ConfigBuilder().withRequestRetryBackoffLimit(1).build())
                .withHttpClientBuilderConsumer(
                        http -> http.addOrReplaceInterceptor("throttle", new ApiThrottle(settings.apiCallsPerSecond())))
                .build();
        Warmup.run(settings, client.getKubernetesSerialization());
        Settings.Lease lease = settings.lease();
        Operator operator = new Operator(configuration -> configuration
                .withKubernetesClient(client)
                .withConcurrentReconciliationThreads(THREADS)
                // One of the chosen namespaces may be gone, and the others must not suffer for it.
                .withStopOnInformerErrorDuringStartup(settings.namespaces().isEmpty())
                .withLeaderElectionConfiguration(
                        lease == null
                                ? null
                                : LeaderElectionConfigurationBuilder.aLeaderElectionConfiguration(lease.name())
                                        .withLeaseNamespace(lease.namespace())
                                        .build()));
        // By default the framework gives up after five errors, and the job would hang for hours.
        GenericRetry forever =
                new GenericRetry().withoutMaxAttempts().setInitialInterval(200).setMaxInterval(15_000);
        operator.register(new JobReconciler(client, settings, Clock.systemUTC()), controller -> {
            controller.withRetry(forever);
            if (!settings.namespaces().isEmpty()) {
                controller.settingNamespaces(Set.copyOf(settings.namespaces()));
            }
        });
        if (lease == null) {
            operator.installShutdownHook(Duration.ofSeconds(5));
        }
        operator.start();

        HttpServer probes = HttpServer.create(new InetSocketAddress(PROBE_PORT), 0);
        probe(probes, "/healthz", () -> operator.getRuntimeInfo().isStarted());
        probe(probes, "/readyz", () -> operator.getRuntimeInfo().allEventSourcesAreHealthy());
        probes.start();
    }

    private static void probe(HttpServer server, String path, BooleanSupplier healthy) {
        server.createContext(path, exchange -> {
            exchange.sendResponseHeaders(healthy.getAsBoolean() ? 200 : 503, -1);
            exchange.close();
        });
    }
}
