package dev.dataflow.model.status;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

/** A stream as of its last checkpoint. */
public record CheckpointStatus(
        @JsonPropertyDescription("The checkpoint's number, from 1.")
        long id,

        @JsonPropertyDescription("When it was completed.") String time,

        @JsonPropertyDescription("How long it took, in milliseconds.")
        long durationMillis,

        @JsonPropertyDescription("The event time up to which windows are written. Unset: there is none yet.") @Nullable
        String watermark,

        @JsonPropertyDescription("Rows that the unbounded sources have given, since the stream's start.")
        long rowsIn,

        @JsonPropertyDescription("Rows that the write steps have published, since the stream's start.")
        long rowsOut,

        @JsonPropertyDescription("Rows that came too late and were set aside, since the stream's start.")
        long lateRows,

        @JsonPropertyDescription("How often this job has restarted the stream after a failure.")
        int restarts) {}
