package dev.dataflow.bench;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** kubectl, held to one configuration so that it can never fall back on the user's own. */
record Kubectl(Path config) {
    /** Where the test cluster has its claim. */
    static final String NAMESPACE = "default";

    void run(String... arguments) throws IOException, InterruptedException {
        new Command("kubectl " + arguments[0], command(arguments), Path.of(".")).run();
    }

    /** What it prints to its standard output. */
    List<String> lines(String... arguments) throws IOException, InterruptedException {
        Process process = start(arguments);
        try (BufferedReader output = process.inputReader(StandardCharsets.UTF_8)) {
            List<String> lines = output.lines().toList();
            if (process.waitFor() != 0) {
                throw new BenchException("kubectl " + arguments[0] + " exited with status " + process.exitValue());
            }
            return lines;
        } finally {
            Command.kill(process);
        }
    }

    Process start(String... arguments) throws IOException {
        return new ProcessBuilder(command(arguments))
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
    }

    private List<String> command(String... arguments) {
        List<String> command =
                new ArrayList<>(List.of("kubectl", "--kubeconfig", config.toString(), "--namespace", NAMESPACE));
        command.addAll(List.of(arguments));
        return command;
    }
}
