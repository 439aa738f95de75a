package dev.dataflow.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;

/** A stream that is one process on this machine. */
final class ProcessStream implements RunningStream {
    private static final Duration TIME_TO_STOP = Duration.ofMinutes(2);

    private final RunningCommand command;

    ProcessStream(Command command) throws IOException {
        this.command = new RunningCommand(command);
    }

    @Override
    public long startNanos() {
        return command.startNanos();
    }

    @Override
    public void requireRunning() throws IOException {
        if (!command.process().isAlive()) {
            throw command.exited();
        }
    }

    @Override
    public Measurement stop(double seconds) throws IOException, InterruptedException {
        requireRunning();
        OptionalLong peakMib = peakMib();
        command.process().destroy();
        command.awaitExit(TIME_TO_STOP);
        return new Measurement(seconds, peakMib, List.of());
    }

    @Override
    public void close() throws IOException {
        command.close();
    }

    /** The count of the kernel that GNU time reports, which cannot be used here: it would take the signal. */
    private OptionalLong peakMib() throws IOException {
        Path status = Path.of("/proc", Long.toString(command.process().pid()), "status");
        if (!Files.isReadable(status)) {
            return OptionalLong.empty();
        }
        return Files.readAllLines(status).stream()
                .filter(line -> line.startsWith("VmHWM"))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) >> 10)
                .findFirst();
    }
}
