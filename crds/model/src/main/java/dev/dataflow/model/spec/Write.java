package dev.dataflow.model.spec;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import org.jspecify.annotations.Nullable;

/** The value of a {@code write} step. */
public record Write(
        @Required
        @Size(min = 1, max = Limits.PATH_LENGTH)
        @JsonPropertyDescription("The folder to write. A relative path starts at the root of the shared volume;"
                + " an absolute one is in one of runner.volumeMounts.")
        String path,

        @JsonPropertyDescription(
                "The files' format: csv has a header, json one object a line, text one column." + " Unset: parquet.")
        @Nullable
        Format format,

        @JsonPropertyDescription(
                "What to do when the folder holds data: create fails before any work, append adds files,"
                        + " overwritePartitions replaces the partitionBy folders that got rows, and overwrite"
                        + " replaces the folder. Unset: create.")
        @Nullable
        Mode mode,

        @Size(min = 1, max = Limits.PATH_LENGTH)
        @JsonPropertyDescription("Columns, separated by commas, that become key=value folders. Unset: none.")
        @Nullable
        String partitionBy,

        @JsonPropertyDescription(
                "How files are compressed; snappy is for parquet only. Unset: snappy for parquet, otherwise none.")
        @Nullable
        Compression compression,

        @JsonPropertyDescription("Whether overwrite may replace data with no rows. Unset: false.") @Nullable
        Boolean allowEmpty) {

    /** What a write does to a folder that already holds data. */
    public enum Mode {
        @JsonProperty("create")
        CREATE,
        @JsonProperty("overwrite")
        OVERWRITE,
        @JsonProperty("overwritePartitions")
        OVERWRITE_PARTITIONS,
        @JsonProperty("append")
        APPEND
    }

    /** A compression of written files. */
    public enum Compression {
        @JsonProperty("none")
        NONE,
        @JsonProperty("snappy")
        SNAPPY,
        @JsonProperty("gzip")
        GZIP,
        @JsonProperty("zstd")
        ZSTD
    }
}
