package dev.dataflow.runner.publish;

import dev.dataflow.model.failure.Failure;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.report.Report;
import dev.dataflow.model.spec.Write;
import dev.dataflow.runner.commit.Manifest;
import dev.dataflow.runner.sink.SinkTarget;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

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
     * @param prepared the folder, in the sink's staging folder, that holds each unit's empty folder at first
     * @param units in the order in which they are published
     */
    record Publication(SinkTarget target, String prepared, List<Unit> units) {}

    /**
     * Files that go into one folder of the sink.
     *
     * @param folder relative to the sink
     * @param whole whether they take that folder's place, in one rename, or are added to it one by one
     * @param files named relative to that folder
     */
    record Unit(String folder, boolean whole, List<Manifest.Staged> files) {
        /** Divides a sink's files as its mode asks. The last unit is the sink's own folder, and brings the marker. */
        static List<Unit> of(Write.Mode mode, List<Manifest.Staged> files) {
            if (mode != Write.Mode.OVERWRITE_PARTITIONS) {
                return List.of(new Unit("", mode != Write.Mode.APPEND, files));
            }
            Map<String, List<Manifest.Staged>> partitions = new TreeMap<>();
            for (Manifest.Staged staged : files) {
                int slash = staged.name().lastIndexOf('/');
                partitions
                        .computeIfAbsent(staged.name().substring(0, slash), folder -> new ArrayList<>())
                        .add(new Manifest.Staged(staged.file(), staged.name().substring(slash + 1)));
            }
            List<Unit> units = new ArrayList<>();
            partitions.forEach((folder, inside) -> units.add(new Unit(folder, true, inside)));
            units.add(new Unit("", false, List.of()));
            return units;
        }
    }
}
