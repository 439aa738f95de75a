package dev.dataflow.runner.duckdb;

import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.UUID;

/**
 * What one DuckDB may use.
 *
 * @param spill a local folder of its own, for what does not fit in memory. It is made when it is needed, and removed with the database
 */
public record Budget(long memoryBytes, int threads, Path spill) {
    private static final long MIB = 1 << 20;

    /** Below this much for each thread, DuckDB runs out of memory in operators that could otherwise spill. */
    private static final long MEMORY_PER_THREAD = 256 * MIB;

    /**
     * The budget of one of several tasks that share this container or machine. DuckDB overshoots its limit, and the
     * JVM lives beside it, so a good part of the memory is left free.
     */
    public static Budget share(int tasks) {
        Path spill = Path.of(System.getProperty("java.io.tmpdir"), "dataflow-spill-" + UUID.randomUUID());
        long total = ((com.sun.management.OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean())
                .getTotalMemorySize();
        long memory = Math.max(64 * MIB, (total - 192 * MIB) * 7 / 10 / tasks);
        long cores = Runtime.getRuntime().availableProcessors();
        return new Budget(memory, (int) Math.max(1, Math.min(cores, memory / MEMORY_PER_THREAD)), spill);
    }
}
