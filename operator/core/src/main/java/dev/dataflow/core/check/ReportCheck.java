package dev.dataflow.core.check;

import dev.dataflow.model.Json;
import dev.dataflow.model.plan.Assignment;
import dev.dataflow.model.plan.Pipeline;
import dev.dataflow.model.report.Report;
import dev.dataflow.model.report.StreamProgress;
import dev.dataflow.model.spec.Limits;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.LongStream;

/** A report comes from a pod, so nothing in it is believed, stored or shown until it has passed here. */
public final class ReportCheck {
    /** A petabyte, or as many rows: the sums over all tasks stay within a long. */
    private static final long MAX_COUNT = 1L << 49;

    private ReportCheck() {}

    public static boolean fits(Report.Committed committed) {
        return LongStream.of(committed.rows(), committed.bytes()).allMatch(count -> count >= 0 && count <= MAX_COUNT);
    }

    public static boolean fits(Report.Planned planned, Pipeline pipeline) {
        return isWhole(() -> OutlineCheck.fits(planned.outline(), pipeline)
                && planned.outline().nodes().stream()
                        .allMatch(node -> planned.keys().nodes().containsKey(node.id())
                                && node.inputs().stream()
                                        .allMatch(link -> planned.keys().links().containsKey(link.id()))));
    }

    /** Takes the ids of the run's stages. */
    public static boolean fits(StreamProgress progress, Set<Integer> stages) {
        return isWhole(() -> progress.checkpoint() > 0
                && LongStream.of(
                                progress.time(),
                                progress.millis(),
                                progress.counts().rowsIn(),
                                progress.counts().rowsOut(),
                                progress.counts().lateRows(),
                                progress.counts().badRows())
                        .allMatch(count -> count >= 0)
                && stages.containsAll(progress.stages().keySet())
                && progress.stages().values().stream().allMatch(wrote -> wrote.rows() >= 0 && wrote.bytes() >= 0));
    }

    /** The limit is on the rows; names and punctuation come on top. */
    public static boolean fits(Report.Published published, Assignment.ResultForm form) {
        return isWhole(() -> published.results().size() <= Limits.STEPS
                && published.results().stream()
                        .allMatch(result -> result.name().length() <= Limits.NAME_LENGTH
                                && result.columns().stream().allMatch(Objects::nonNull)
                                && result.rows().stream()
                                        .allMatch(row ->
                                                row.size() == result.columns().size()))
                && Json.write(published.results()).length() <= 2L * form.maxBytes() + 200L * Limits.STEPS);
    }

    private static boolean isWhole(BooleanSupplier check) {
        try {
            return check.getAsBoolean();
        } catch (NullPointerException missingField) {
            return false;
        }
    }
}
