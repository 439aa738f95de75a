package dev.dataflow.model.status;

import com.fasterxml.jackson.annotation.JsonValue;

/** Where a job stands. */
public enum Phase {
    PENDING("Pending"),
    PLANNING("Planning"),
    RUNNING("Running"),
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
