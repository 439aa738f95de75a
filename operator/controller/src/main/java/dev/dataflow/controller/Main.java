package dev.dataflow.controller;

import static java.util.Objects.requireNonNull;

import com.sun.net.httpserver.HttpServer;
import dev.dataflow.model.Json;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.processing.retry.GenericRetry;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Clock;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Starts the operator, with the chart's values in {@code DATAFLOW_SETTINGS}. */
public final class Main {
    private static final int PROBE_PORT = 8080;

    private Main() {}

    public static void main(String[] args) throws IOException {
        Settings settings = Json.read(requireNonNull(System.getenv("DATAFLOW_SETTINGS")), Settings.class);
        KubernetesClient client = new KubernetesClientBuilder().build();
        Warmup.run(settings, client.getKubernetesSerialization());
        Operator operator = new Operator(
                configuration -> configuration.withKubernetesClient(client).withConcurrentReconciliationThreads(8));
        // By default the framework gives up after five errors, and the job would hang for hours.
        GenericRetry forever =
                new GenericRetry().withoutMaxAttempts().setInitialInterval(200).setMaxInterval(15_000);
        operator.register(
                new JobReconciler(client, settings, Clock.systemUTC()), controller -> controller.withRetry(forever));
        operator.installShutdownHook(Duration.ofSeconds(5));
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
