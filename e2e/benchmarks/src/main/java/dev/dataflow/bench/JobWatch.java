package dev.dataflow.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/**
 * A watch on one job that may not exist yet. {@code kubectl wait} could start only after the apply, and would take a
 * core from the job while it did.
 */
final class JobWatch implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final String job;
    private final String lastPhase;
    private final Process process;
    private final FutureTask<String> end = new FutureTask<>(this::readUntilLastPhase);

    JobWatch(Kubectl kubectl, String job, String lastPhase) throws IOException {
        this.job = job;
        this.lastPhase = lastPhase;
        // With no resourceVersion a watch begins with the present state, so it misses nothing if it connects late.
        process = kubectl.start(
                "get",
                "--raw",
                "/apis/dataflow.dev/v1alpha1/namespaces/" + Kubectl.NAMESPACE + "/dataflowjobs?watch=true"
                        + "&fieldSelector=metadata.name%3D" + job + "&timeoutSeconds=" + Command.PATIENCE.toSeconds());
        // On a thread of its own, because a read from a pipe cannot be interrupted.
        Thread reader = new Thread(end, "watch");
        reader.setDaemon(true);
        reader.start();
    }

    boolean hasEnded() {
        return end.isDone();
    }

    /** Returns the job's UID as soon as it is in its last phase. */
    String awaitEnd() throws InterruptedException {
        try {
            return end.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof BenchException failure
                    ? failure
                    : new BenchException("Could not watch job " + job + ": " + e.getCause(), e);
        }
    }

    @Override
    public void close() {
        Command.kill(process);
    }

    private String readUntilLastPhase() throws IOException {
        String state = "it had no status";
        try (BufferedReader events = process.inputReader(StandardCharsets.UTF_8)) {
            for (String line = events.readLine(); line != null; line = events.readLine()) {
                JsonNode event = JSON.readTree(line);
                String phase = event.at("/object/status/phase").asText();
                String message = event.at("/object/status/message").asText();
                switch (event.path("type").asText()) {
                    case "ERROR" ->
                        throw new IOException(event.at("/object/message").asText());
                    case "DELETED" -> throw new BenchException("Job " + job + " was deleted while it ran");
                    default -> state = ("it was " + phase + " " + message).strip();
                }
                if (phase.equals(lastPhase)) {
                    return event.at("/object/metadata/uid").asText();
                }
                if (phase.equals("Failed")) {
                    throw new BenchException("Job " + job + " failed: " + message);
                }
            }
        }
        throw new BenchException("The watch on job " + job + " ended while " + state);
    }
}
