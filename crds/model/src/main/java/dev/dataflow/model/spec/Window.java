package dev.dataflow.model.spec;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** The value of a {@code window} step. */
@ValidationRule(
        value = "has(self.size) != has(self.gap) && !(has(self.gap) && has(self.slide))",
        message = "a window has either a size, and perhaps a slide, or a gap")
public record Window(
        @Required
        @Size(min = 1, max = Limits.SQL_LENGTH)
        @JsonPropertyDescription("An expression that gives each row's timestamp or date.")
        String time,

        @Pattern(DURATION)
        @JsonPropertyDescription(
                "The length of each window, such as 500ms, 10s, 5m, 1h or 7d. Windows are aligned to the epoch.")
        @Nullable
        String size,

        @Pattern(DURATION)
        @JsonPropertyDescription("The time between the starts of windows. Unset: the size.")
        @Nullable
        String slide,

        @Pattern(DURATION)
        @JsonPropertyDescription("Makes sessions, each of which ends this long after its last row.")
        @Nullable
        String gap) {

    static final String DURATION = "^[1-9][0-9]{0,6}(ms|s|m|h|d)$";

    /** A duration that may be none. */
    static final String DELAY = "^(0|[1-9][0-9]{0,6})(ms|s|m|h|d)$";

    public static Duration duration(String text) {
        return Duration.of(micros(text), ChronoUnit.MICROS);
    }

    public static long micros(String duration) {
        ChronoUnit unit = switch (duration.replaceAll("\\d", "")) {
            case "ms" -> ChronoUnit.MILLIS;
            case "s" -> ChronoUnit.SECONDS;
            case "m" -> ChronoUnit.MINUTES;
            case "h" -> ChronoUnit.HOURS;
            default -> ChronoUnit.DAYS;
        };
        return Long.parseLong(duration.replaceAll("\\D", ""))
                * unit.getDuration().toMillis()
                * 1000;
    }
}
