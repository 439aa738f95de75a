package dev.dataflow.model.spec;

import com.fasterxml.jackson.annotation.JsonProperty;

/** A file format that steps read and write. */
public enum Format {
    @JsonProperty("parquet")
    PARQUET,
    @JsonProperty("csv")
    CSV,
    @JsonProperty("json")
    JSON,
    @JsonProperty("text")
    TEXT
}
