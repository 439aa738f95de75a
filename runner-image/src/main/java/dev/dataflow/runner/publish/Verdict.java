package dev.dataflow.runner.publish;

import dev.dataflow.model.failure.Failure;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.report.Report;
import dev.dataflow.runner.commit.Manifest;
import dev.dataflow.runner.sink.SinkTarget;
import java.util.List;

/**
 * A run's one decision.
 *
 * @param sinks what to publish; nothing if the run is aborted
 * @param report the run's outcome once that is done
 */
record Verdict(List<Publication> sinks, Report report) {
    static Verdict abort() {
        return new Verdict(
                List.of(),
                new Report.Failed(Failure.of(FailureCode.RUN_ABORTED, "the run was stopped before it published")));
    }

    /**
     * What one sink gets.
     *
     * @param prepared the folder, in the sink's staging folder, that holds the new output's empty folder at first
     * @param files relative to the staging folder
     */
    record Publication(SinkTarget target, String prepared, List<Manifest.DataFile> files) {}
}
