package dev.dataflow.model.spec;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import org.jspecify.annotations.Nullable;

/** The value of a {@code read} step. */
public record Read(
        @Required
        @Size(min = 1, max = Limits.PATH_LENGTH)
        @JsonPropertyDescription("A file, a folder (read recursively) or a glob. A relative path starts at the"
                + " root of the shared volume; an absolute one is in one of runner.volumeMounts. Names that"
                + " start with . or _ are skipped.")
        String path,

        @JsonPropertyDescription("The files' format. Unset: from their extension.") @Nullable
        Format format) {}
