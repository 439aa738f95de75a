package dev.dataflow.cli;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dataflow.cli.jobfile.JobFile;
import dev.dataflow.core.CompiledPlan;
import dev.dataflow.core.check.PipelineCheck;
import dev.dataflow.core.schedule.Job;
import dev.dataflow.model.Json;
import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.plan.Assignment;
import dev.dataflow.model.plan.Pipeline;
import dev.dataflow.model.spec.JobSpec;
import dev.dataflow.model.spec.Limits;
import dev.dataflow.runner.cache.ResultCache;
import dev.dataflow.runner.duckdb.Budget;
import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.program.Program;
import dev.dataflow.runner.sink.SinkTargets;
import dev.dataflow.runner.task.Planner;
import dev.dataflow.runner.volume.DataPaths;
import dev.dataflow.runner.volume.Scratch;
import dev.dataflow.runner.volume.Volume;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options that say which job, on which data. */
final class JobOptions {
    /** What the rows of take steps may come to. The CLI has no status to keep small. */
    private static final int RESULT_BYTES = 16 << 20;

    /** Each is a thread with a database of its own. */
    private static final int LARGEST_REGION = 256;

    @Parameters(paramLabel = "FILE", description = "A YAML file with one DataflowJob.")
    private Path file;

    @Option(
            names = "--data",
            paramLabel = "DIR",
            description = "Where relative paths start. Default: the file's folder.")
    private @Nullable Path data;

    @Option(names = "--parallelism", paramLabel = "N", description = "Tasks per stage, in place of spec.parallelism.")
    private @Nullable Integer parallelism;

    @Option(names = "--execution", paramLabel = "E", description = "In place of spec.execution: Stages or Pipelined.")
    private JobSpec.@Nullable ExecutionMode execution;

    @Option(names = "--param", paramLabel = "K=V", description = "Sets one of spec.params.")
    private Map<String, String> params = new LinkedHashMap<>();

    Path file() {
        return file;
    }

    /** The job, for a machine that runs a few tasks at once, each on all of its cores. */
    Job job(JobFile.Content content, boolean jsonResults) {
        ObjectNode spec = content.spec().deepCopy();
        // Nothing could resume it here.
        spec.remove("suspend");
        if (parallelism != null) {
            if (parallelism < 1 || parallelism > Limits.PARALLELISM) {
                throw new DataflowException(
                        FailureCode.INVALID_JOB, "--parallelism must be from 1 to " + Limits.PARALLELISM);
            }
            spec.put("parallelism", parallelism);
        }
        params.forEach((name, value) -> spec.withObjectProperty("params").put(name, value));
        if (execution != null) {
            spec.set("execution", Json.MAPPER.valueToTree(execution));
        }
        return new Job(
                content.name(),
                Json.MAPPER.convertValue(spec, JobSpec.class),
                new Job.Capacity(
                        Math.min(4, Runtime.getRuntime().availableProcessors()),
                        LARGEST_REGION,
                        "this command runs at most " + LARGEST_REGION),
                new Assignment.ResultForm(RESULT_BYTES, jsonResults),
                false);
    }

    /** Here every absolute path is allowed. */
    DataPaths paths() {
        Path folder = data == null ? requireNonNull(file.toAbsolutePath().getParent()) : data;
        if (!Files.isDirectory(folder)) {
            throw new DataflowException(FailureCode.INVALID_JOB, "--data " + folder + " is not a folder");
        }
        Path root = folder.toAbsolutePath().normalize();
        return new DataPaths(root, List.of(requireNonNull(root.getRoot())));
    }

    /** Compiles the job on the inputs as they are now. Nothing is written. */
    CompiledPlan compile() {
        Job job = job(JobFile.read(file), false);
        Pipeline pipeline = PipelineCheck.check(job.spec());
        Assignment.Plan plan = job.plan(pipeline, "", List.of());
        DataPaths paths = paths();
        try (Database database = new Database(Budget.share(1), plan.timeZone())) {
            Program program = Planner.plan(
                    plan,
                    SinkTargets.resolve(plan, paths, paths.root()),
                    database,
                    paths,
                    new ResultCache(new Volume(), new Scratch(paths.root(), "", 1)));
            return CompiledPlan.compile(job.spec(), pipeline, program.outline());
        }
    }
}
