package dev.dataflow.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** What the batch and the stream benchmarks have in common on the command line. */
final class Options {
    /** The work of a command. */
    interface Work {
        void run() throws IOException, InterruptedException;
    }

    @Option(
            names = "--runs",
            paramLabel = "N",
            description = "Runs on each engine, of which the median counts (default: ${DEFAULT-VALUE}).")
    private int runs = 3;

    @Option(
            names = "--workloads",
            split = ",",
            paramLabel = "NAME",
            description = "Workloads or groups of them (default: all).")
    private List<String> workloads = new ArrayList<>();

    @Option(
            names = "--engines",
            split = ",",
            paramLabel = "NAME",
            description =
                    "Any of cluster and cli, with spark and duckdb for batches or flink for streams (default: all).")
    private List<EngineKind> engines = new ArrayList<>();

    @Option(
            names = "--parallelism",
            paramLabel = "N",
            description = "Replaces every job's parallelism; 0 leaves it to the planner (default: as each job has it).")
    private @Nullable Integer parallelism;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Shows this help.")
    boolean help;

    @Spec(Spec.Target.MIXEE)
    private CommandSpec spec;

    static Path projectRoot() {
        return Path.of(System.getProperty("project.root", ".")).toAbsolutePath();
    }

    int runs() {
        return runs;
    }

    List<String> workloads() {
        return workloads;
    }

    Set<EngineKind> enginesOr(EngineKind... all) {
        return EnumSet.copyOf(engines.isEmpty() ? List.of(all) : engines);
    }

    /** @param edit what the command's own options change in every job */
    Catalog catalog(String collection, EngineKind peer, UnaryOperator<JobTemplate> edit) {
        return new Catalog(
                projectRoot().resolve("e2e/benchmarks/src/main/resources"),
                collection,
                peer,
                job -> edit.apply(parallelism == null ? job : job.withParallelism(parallelism)));
    }

    String describe() {
        return (runs == 1 ? "one run" : "median of " + runs + " runs")
                + (parallelism == null ? "" : ", --parallelism " + parallelism);
    }

    /** Checks the options, does the work, and returns the exit status. */
    int run(double scale, Work work) throws IOException {
        require(scale > 0 && Double.isFinite(scale), "--scale must be above 0");
        require(runs > 0, "--runs must be at least 1");
        require(parallelism == null || parallelism >= 0, "--parallelism must not be negative");
        try {
            work.run();
            return ExitCode.OK;
        } catch (BenchException e) {
            System.err.println(e.getMessage());
        } catch (InterruptedException e) {
            System.err.println("Interrupted");
        }
        return ExitCode.SOFTWARE;
    }

    void require(boolean condition, String message) {
        if (!condition) {
            throw new ParameterException(spec.commandLine(), message);
        }
    }
}
