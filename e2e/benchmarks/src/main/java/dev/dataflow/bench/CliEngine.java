package dev.dataflow.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** {@code dataflow run}, as a whole process. */
record CliEngine(Path launcher) implements Engine, StreamEngine {
    /** The launcher builds the product on first use, which must not be timed. */
    static CliEngine build(Path projectRoot) throws IOException, InterruptedException {
        Path launcher = projectRoot.resolve("dataflow");
        new Command("dataflow --help", List.of(launcher.toString(), "--help"), projectRoot).run();
        return new CliEngine(launcher);
    }

    @Override
    public Measurement run(Trial trial, long expectedRows) throws IOException, InterruptedException {
        return command(trial).measure();
    }

    @Override
    public RunningStream start(Trial trial) throws IOException {
        return new ProcessStream(command(trial));
    }

    private Command command(Trial trial) throws IOException {
        Path data = trial.workspace().folder();
        List<String> arguments =
                List.of(launcher.toString(), "run", trial.writeJob(data).toString(), "--data", data.toString());
        return new Command("dataflow run", arguments, data);
    }
}
