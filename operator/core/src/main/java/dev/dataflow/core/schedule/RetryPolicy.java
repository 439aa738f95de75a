package dev.dataflow.core.schedule;

import dev.dataflow.model.failure.FailureClass;

/** Whether and when a failed task is tried again. */
final class RetryPolicy {
    /** How many times larger the budget for lost pods is than that for failures. */
    private static final int LOSS_FACTOR = 3;

    private static final long FIRST_DELAY_MILLIS = 500;
    private static final long LONGEST_DELAY_MILLIS = 15_000;

    private static final long FIRST_RELEASE_MILLIS = 5000;
    private static final long LONGEST_RELEASE_MILLIS = 60_000;

    private RetryPolicy() {}

    static StageLedger.Retry after(StageLedger.Retry before, FailureClass failure, long now) {
        int lost = failure == FailureClass.INFRASTRUCTURE || failure == FailureClass.LOST_INPUT ? 1 : 0;
        int earlier = Math.min(before.failures() + before.losses(), 10);
        return new StageLedger.Retry(
                before.attempts() + 1,
                before.failures() + 1 - lost,
                before.losses() + lost,
                before.doublings() + (failure == FailureClass.MEMORY ? 1 : 0),
                before.releases(),
                now + Math.min(LONGEST_DELAY_MILLIS, FIRST_DELAY_MILLIS << earlier));
    }

    /** After a region has given up its room, which costs no budget. The delay is stretched by a factor. */
    static StageLedger.Retry released(StageLedger.Retry before, double stretch, long now) {
        long delay = Math.min(LONGEST_RELEASE_MILLIS, FIRST_RELEASE_MILLIS << Math.min(before.releases(), 10));
        return new StageLedger.Retry(
                before.attempts(),
                before.failures(),
                before.losses(),
                before.doublings(),
                before.releases() + 1,
                now + (long) (delay * stretch));
    }

    static boolean allows(StageLedger.Retry retry, FailureClass failure, int maxAttempts) {
        return failure != FailureClass.USER
                && retry.failures() < maxAttempts
                && retry.losses() < maxAttempts * LOSS_FACTOR;
    }
}
