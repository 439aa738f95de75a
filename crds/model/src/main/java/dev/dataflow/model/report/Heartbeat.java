package dev.dataflow.model.report;

import dev.dataflow.model.Json;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A line that a stream's coordinator prints to its log at each checkpoint, and every {@link #PERIOD} in any case.
 *
 * @param number counts the pod's lines, so that no two are equal
 */
public record Heartbeat(long number, @Nullable StreamProgress progress) {
    public static final Duration PERIOD = Duration.ofSeconds(5);

    private static final String LINE = "dataflow-heartbeat ";

    public String line() {
        return LINE + Json.write(this);
    }

    /** The heartbeat that a line of a log is, if it is a whole one. */
    public static Optional<Heartbeat> in(String line) {
        try {
            return line.startsWith(LINE)
                    ? Optional.of(Json.read(line.substring(LINE.length()), Heartbeat.class))
                    : Optional.empty();
        } catch (IllegalArgumentException torn) {
            return Optional.empty();
        }
    }
}
