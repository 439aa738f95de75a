package dev.dataflow.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/** A program to run. If it fails, the benchmark ends with the last lines that it printed. */
record Command(String title, List<String> arguments, Path directory) {
    /** Far more than any run needs; it only keeps one that hangs from holding the benchmark for ever. */
    static final Duration PATIENCE = Duration.ofHours(1);

    private static final Path TIME = Path.of("/usr/bin/time");

    /** A new JVM like this one, on the same class path. */
    static Command java(Class<?> main, List<String> options, List<String> arguments, Path directory) {
        return java(main, System.getProperty("java.class.path"), options, arguments, directory);
    }

    static Command java(Class<?> main, String classPath, List<String> options, List<String> arguments, Path directory) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(options);
        command.addAll(List.of("-cp", classPath, main.getName()));
        command.addAll(arguments);
        return new Command(main.getSimpleName(), command, directory);
    }

    /** Returns the seconds from its start to its exit. */
    double run() throws IOException, InterruptedException {
        try (RunningCommand running = new RunningCommand(this)) {
            return running.awaitSuccess();
        }
    }

    /** Runs it under GNU time, where there is one: the kernel's count of peak memory misses nothing, as sampling may. */
    Measurement measure() throws IOException, InterruptedException {
        if (!System.getProperty("os.name").equals("Linux") || !Files.isExecutable(TIME)) {
            return new Measurement(run(), OptionalLong.empty(), List.of());
        }
        Path peakKib = directory.resolve("peak-kib");
        List<String> timed = new ArrayList<>(List.of(TIME.toString(), "-f", "%M", "-o", peakKib.toString()));
        timed.addAll(arguments);
        double seconds = new Command(title, timed, directory).run();
        return new Measurement(
                seconds,
                OptionalLong.of(Long.parseLong(Files.readString(peakKib).strip()) >> 10),
                List.of());
    }

    /** Ends a process that still runs, with all that it started. */
    static void kill(Process process) {
        if (process.isAlive()) {
            List<ProcessHandle> descendants = process.descendants().toList();
            descendants.forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly().onExit().join();
        }
    }
}
