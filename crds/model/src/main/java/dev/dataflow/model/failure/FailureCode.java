package dev.dataflow.model.failure;

import com.fasterxml.jackson.annotation.JsonValue;

/** The stable reasons for which a task or a job fails. Users see them as {@code status.reason}. */
public enum FailureCode {
    INVALID_JOB("InvalidJob", FailureClass.USER),
    INVALID_SQL("InvalidSql", FailureClass.USER),
    INPUT_NOT_FOUND("InputNotFound", FailureClass.USER),
    INPUT_CHANGED("InputChanged", FailureClass.USER),
    BAD_DATA("BadData", FailureClass.USER),
    OUTPUT_REFUSED("OutputRefused", FailureClass.USER),
    VOLUME_UNUSABLE("VolumeUnusable", FailureClass.USER),

    RERUN_REQUIRED("RerunRequired", FailureClass.USER),
    CHECKPOINT_UNUSABLE("CheckpointUnusable", FailureClass.USER),
    RUN_ABORTED("RunAborted", FailureClass.USER),
    DEADLINE_EXCEEDED("DeadlineExceeded", FailureClass.USER),
    START_TIMEOUT("StartTimeout", FailureClass.USER),
    REGION_DOES_NOT_FIT("RegionDoesNotFit", FailureClass.USER),
    STORAGE_ERROR("StorageError", FailureClass.INFRASTRUCTURE),
    PUBLISHING_STALLED("PublishingStalled", FailureClass.INFRASTRUCTURE),
    POD_LOST("PodLost", FailureClass.INFRASTRUCTURE),
    OUT_OF_MEMORY("OutOfMemory", FailureClass.MEMORY),
    EXCHANGE_LOST("ExchangeLost", FailureClass.LOST_INPUT),
    LINEAGE_MISMATCH("LineageMismatch", FailureClass.BUG),
    RUNNER_CRASHED("RunnerCrashed", FailureClass.BUG),
    INTERNAL_ERROR("InternalError", FailureClass.BUG);

    private final String reason;
    private final FailureClass failureClass;

    FailureCode(String reason, FailureClass failureClass) {
        this.reason = reason;
        this.failureClass = failureClass;
    }

    @JsonValue
    public String reason() {
        return reason;
    }

    public FailureClass failureClass() {
        return failureClass;
    }
}
