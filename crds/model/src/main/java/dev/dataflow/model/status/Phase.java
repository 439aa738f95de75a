package dev.dataflow.model.status;

import com.fasterxml.jackson.annotation.JsonValue;

/** Where a job or a stage stands. */
public enum Phase {
    PENDING("Pending"),
    PLANNING("Planning"),
    RUNNING("Running"),
    SUSPENDED("Suspended"),
    /** Of a stage: an earlier run has finished it. */
    REUSED("Reused"),
    SUCCEEDED("Succeeded"),
    FAILED("Failed");

    private final String label;

    Phase(String label) {
        this.label = label;
    }

    public boolean isFinal() {
        return this == SUCCEEDED || this == FAILED;
    }

    @JsonValue
    @Override
    public String toString() {
        return label;
    }
}
