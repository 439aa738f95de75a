package dev.dataflow.core.check;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.plan.GraphRules;
import dev.dataflow.model.plan.Pipeline;
import dev.dataflow.model.plan.PipelineStep;
import dev.dataflow.model.spec.Format;
import dev.dataflow.model.spec.JobSpec;
import dev.dataflow.model.spec.Join;
import dev.dataflow.model.spec.Limits;
import dev.dataflow.model.spec.Operation;
import dev.dataflow.model.spec.Step;
import dev.dataflow.model.spec.Window;
import dev.dataflow.model.spec.Write;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Names a job's steps, resolves what each reads, and refuses a graph that has no meaning. */
public final class PipelineCheck {
    private PipelineCheck() {}

    /**
     * Checks a spec whose fields are each within their limits.
     *
     * @throws DataflowException naming the step at fault
     */
    public static Pipeline check(JobSpec spec) {
        if (spec.timeZone() != null && !ZoneId.getAvailableZoneIds().contains(spec.timeZone())) {
            throw new DataflowException(
                    FailureCode.INVALID_JOB,
                    "timeZone " + spec.timeZone() + " is unknown; write it like UTC or Europe/Oslo");
        }
        if (spec.params() != null
                && spec.params().keySet().stream().anyMatch(name -> name.length() > Limits.NAME_LENGTH)) {
            throw new DataflowException(
                    FailureCode.INVALID_JOB,
                    "the name of a param may have at most " + Limits.NAME_LENGTH + " characters");
        }
        List<String> names = StepNames.of(spec.pipeline());
        List<PipelineStep> steps = new ArrayList<>();
        for (Step step : spec.pipeline()) {
            steps.add(resolve(step, steps.size(), names));
        }
        StreamCheck.check(spec, steps);
        boolean complete = steps.stream().noneMatch(step -> step.operation() == Operation.SQL);
        return GraphRules.check(steps, requireNonNullElse(spec.params(), Map.of()), complete);
    }

    private static PipelineStep resolve(Step spec, int index, List<String> names) {
        PipelineStep bare = new PipelineStep(names.get(index), List.of(), null, spec);
        Operation operation = onlyOperation(bare);
        String above = spec.from() != null || index == 0 ? spec.from() : names.get(index - 1);
        List<String> inputs = new ArrayList<>(requireNonNullElse(spec.union(), List.of()));
        if (operation.role() == Operation.Role.SOURCE || operation == Operation.UNION) {
            require(spec.from() == null, bare, operation + " takes no 'from'");
        } else if (above != null) {
            inputs.add(above);
        } else {
            require(operation == Operation.SQL, bare, "it has no step above it to read; start with read or generate");
        }
        if (spec.join() != null) {
            inputs.add(spec.join().with());
        }
        for (String input : inputs) {
            if (!names.contains(input)) {
                throw bare.refused("it reads " + input + ", but no step has that name" + Nearest.hint(input, names));
            }
        }
        checkFields(bare);
        return operation == Operation.SQL
                ? new PipelineStep(bare.name(), List.of(), above, spec)
                : new PipelineStep(bare.name(), List.copyOf(inputs), null, spec);
    }

    private static Operation onlyOperation(PipelineStep step) {
        List<Operation> operations = Operation.of(step.spec());
        Function<List<Operation>, String> listed =
                some -> some.stream().map(Operation::toString).collect(joining(", "));
        if (operations.size() != 1) {
            throw step.refused(
                    operations.isEmpty()
                            ? "it has no operation; give it one of " + listed.apply(List.of(Operation.values()))
                            : "a step has one operation, but it has " + listed.apply(operations));
        }
        return operations.get(0);
    }

    /** Rules over several fields. The CRD has some of them in CEL too, which the CLI cannot run. */
    private static void checkFields(PipelineStep step) {
        Operation.Role role = step.operation().role();
        require(
                step.spec().cache() == null
                        || step.operation() == Operation.UNION
                        || (role != Operation.Role.EDGE && role != Operation.Role.SINK),
                step,
                "a " + step.operation() + " has no rows of its own to cache; put cache on another step");
        Join join = step.spec().join();
        if (join != null) {
            long ways = Stream.of(join.condition() != null, join.using() != null, join.type() == Join.Type.CROSS)
                    .filter(set -> set)
                    .count();
            require(ways == 1, step, "a join has either a condition or using; a cross join has neither");
            require(
                    join.strategy() != Join.Strategy.BROADCAST
                            || (join.type() != Join.Type.RIGHT && join.type() != Join.Type.FULL),
                    step,
                    "a right or full join cannot broadcast, since no task would know which right rows have no match");
        }
        Write write = step.spec().write();
        if (write != null) {
            require(
                    write.mode() != Write.Mode.OVERWRITE_PARTITIONS || write.partitionBy() != null,
                    step,
                    "the mode overwritePartitions needs partitionBy");
            require(
                    write.compression() != Write.Compression.SNAPPY
                            || write.format() == null
                            || write.format() == Format.PARQUET,
                    step,
                    "snappy is for parquet only; use gzip or zstd");
        }
        Window window = step.spec().window();
        if (window != null) {
            require(
                    window.size() == null ? window.gap() != null && window.slide() == null : window.gap() == null,
                    step,
                    "a window has either a size, and perhaps a slide, or a gap");
            require(
                    window.size() == null
                            || window.slide() == null
                            || Window.micros(window.size()) / Window.micros(window.slide()) <= Limits.WINDOWS_PER_ROW,
                    step,
                    "its size may be at most " + Limits.WINDOWS_PER_ROW + " times its slide");
        }
    }

    private static void require(boolean holds, PipelineStep step, String otherwise) {
        if (!holds) {
            throw step.refused(otherwise);
        }
    }
}
