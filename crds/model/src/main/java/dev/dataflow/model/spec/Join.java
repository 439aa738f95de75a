package dev.dataflow.model.spec;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import org.jspecify.annotations.Nullable;

/** The value of a {@code join} step. */
@ValidationRule(
        value = "[has(self.condition), has(self.using), has(self.type) && self.type == 'cross'].exists_one(set, set)",
        message = "a join has either a condition or using; a cross join has neither")
public record Join(
        @Required
        @Size(min = 1, max = Limits.NAME_LENGTH)
        @JsonPropertyDescription("The name of the step that is the right side. The left is the step's input.")
        String with,

        @Size(min = 1, max = Limits.SQL_LENGTH)
        @JsonPropertyDescription("A predicate, which may qualify a column with its step's name.")
        @Nullable
        String condition,

        @Size(min = 1, max = Limits.SQL_LENGTH)
        @JsonPropertyDescription(
                "Columns that both sides have and that must be equal, separated by commas. Each comes out once.")
        @Nullable
        String using,

        @JsonPropertyDescription(
                "Which rows without a match are kept. semi and anti give only the left side. Unset: inner.")
        @Nullable
        Type type,

        @JsonPropertyDescription(
                "broadcast gives every task all of the right side; shuffle partitions both sides by the"
                        + " condition's equalities. Unset: auto, which broadcasts a small side.")
        @Nullable
        Strategy strategy) {

    /** As in SQL. */
    public enum Type {
        @JsonProperty("inner")
        INNER,
        @JsonProperty("left")
        LEFT,
        @JsonProperty("right")
        RIGHT,
        @JsonProperty("full")
        FULL,
        @JsonProperty("semi")
        SEMI,
        @JsonProperty("anti")
        ANTI,
        @JsonProperty("cross")
        CROSS
    }

    /** How matching rows are brought together. */
    public enum Strategy {
        @JsonProperty("auto")
        AUTO,
        @JsonProperty("broadcast")
        BROADCAST,
        @JsonProperty("shuffle")
        SHUFFLE
    }
}
