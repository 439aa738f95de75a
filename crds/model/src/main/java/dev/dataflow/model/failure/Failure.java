package dev.dataflow.model.failure;

import static java.util.Objects.requireNonNull;

import dev.dataflow.model.plan.TaskId;
import org.jspecify.annotations.Nullable;

/**
 * Why a task or a job failed, in words for its author.
 *
 * @param step the step at fault, or the steps among which it is, separated by commas
 * @param lost for {@link FailureCode#EXCHANGE_LOST}, the task whose output is gone
 */
public record Failure(
        FailureCode code,
        @Nullable String step,
        String detail,
        @Nullable TaskId lost) {
    /** A detail may quote users' data, and ends up in a status. */
    private static final int MAX_LENGTH = 1000;

    public Failure {
        requireNonNull(code);
        step = step == null ? null : shorten(step);
        detail = shorten(detail);
    }

    public static Failure of(FailureCode code, String detail) {
        return new Failure(code, null, detail, null);
    }

    /** Blames a step, unless one is blamed already. */
    public Failure inStep(String name) {
        return step == null ? new Failure(code, name, detail, lost) : this;
    }

    public Failure withDetail(String newDetail) {
        return new Failure(code, step, newDetail, lost);
    }

    public String message() {
        if (step == null) {
            return detail;
        }
        return (step.contains(",") ? "one of the steps " : "step ") + step + ": " + detail;
    }

    /** Cuts from the middle, since a message starts with the place and ends with the remedy. */
    private static String shorten(String text) {
        int half = (MAX_LENGTH - 3) / 2;
        if (text.codePointCount(0, text.length()) <= MAX_LENGTH) {
            return text;
        }
        return text.substring(0, text.offsetByCodePoints(0, half)) + "..."
                + text.substring(text.offsetByCodePoints(text.length(), -half));
    }
}
