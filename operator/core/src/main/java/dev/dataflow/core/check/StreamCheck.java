package dev.dataflow.core.check;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.plan.PipelineStep;
import dev.dataflow.model.spec.JobSpec;
import dev.dataflow.model.spec.Operation;
import dev.dataflow.model.spec.Step;
import dev.dataflow.model.spec.Timed;
import dev.dataflow.model.spec.Write;
import java.util.List;

/** Refuses what a stream cannot do and what only a stream can, as far as that shows without binding any SQL. */
final class StreamCheck {
    private StreamCheck() {}

    static void check(JobSpec spec, List<PipelineStep> steps) {
        for (PipelineStep step : steps) {
            checkSource(step);
            if (step.spec().unbounded() && spec.mode() == JobSpec.ExecutionMode.STAGES) {
                throw step.refused(
                        "it is unbounded, and with execution: Stages its readers would wait for its end; set execution: Pipelined, or leave it out");
            }
            if (spec.streams()) {
                checkInStream(step);
            }
        }
        if (spec.checkpoint() != null && spec.mode() == JobSpec.ExecutionMode.STAGES) {
            throw new DataflowException(
                    FailureCode.INVALID_JOB,
                    "checkpoint is for streams, and this job runs in Stages, where every finished task is kept anyway; remove it, or give a source watch or rowsPerSecond");
        }
    }

    private static void checkSource(PipelineStep step) {
        Step.Generate generate = step.spec().generate();
        if (generate != null && generate.rows() == null && generate.rowsPerSecond() == null) {
            throw step.refused("generate needs rows or rowsPerSecond");
        }
        if (step.value(Object.class) instanceof Timed source
                && source.eventTime() == null
                && (source.maxDelay() != null || source.idleTimeout() != null || source.lateRows() != null)) {
            throw step.refused("maxDelay, idleTimeout and lateRows need eventTime");
        }
    }

    private static void checkInStream(PipelineStep step) {
        if (step.operation() == Operation.TAKE) {
            throw step.refused("a take shows its rows when the job ends, which a stream need not; use write");
        }
        if (step.spec().unbounded() && step.spec().cache() != null) {
            throw step.refused("an unbounded source cannot be cached; remove cache");
        }
        Write write = step.spec().write();
        if (write != null
                && (write.mode() == Write.Mode.OVERWRITE || write.mode() == Write.Mode.OVERWRITE_PARTITIONS)) {
            throw step.refused(
                    "a stream adds files at each checkpoint, and so cannot overwrite; use the mode create or append");
        }
    }
}
