package dev.dataflow.bench;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** The computer that the benchmark runs on. */
final class Machine {
    private static final Path CPU_INFO = Path.of("/proc/cpuinfo");
    private static final long PEER_HEAP_MIB_PER_CORE = 4096;

    private Machine() {}

    static int cores() {
        return Runtime.getRuntime().availableProcessors();
    }

    static long memoryMib() {
        return ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize() >> 20;
    }

    /** The heap that Spark and Flink get. */
    static long peerHeapMib() {
        return Math.min(PEER_HEAP_MIB_PER_CORE * cores(), memoryMib() / 2);
    }

    /** The path in an environment variable. An empty variable counts as unset, as in the shell. */
    static Optional<Path> pathInVariable(String name) {
        return Optional.ofNullable(System.getenv(name))
                .filter(value -> !value.isEmpty())
                .map(value -> Path.of(value).toAbsolutePath().normalize());
    }

    static String describe() throws IOException {
        return "%s cores (%s), %s GiB, %s, Java %s"
                .formatted(
                        cores(),
                        processor().orElse(System.getProperty("os.arch")),
                        Math.round(memoryMib() / 1024.0),
                        System.getProperty("os.name"),
                        System.getProperty("java.version"));
    }

    private static Optional<String> processor() throws IOException {
        if (!Files.isReadable(CPU_INFO)) {
            return Optional.empty();
        }
        return Files.readAllLines(CPU_INFO).stream()
                .filter(line -> line.startsWith("model name"))
                .map(line -> line.substring(line.indexOf(':') + 1).strip())
                .findFirst();
    }
}
