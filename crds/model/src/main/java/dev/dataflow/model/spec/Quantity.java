package dev.dataflow.model.spec;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;

/** A Kubernetes quantity, such as {@code 500m} or {@code 2Gi}, written as a string or a whole number. */
public record Quantity(@JsonValue String text) {
    public static final String PATTERN = "^[0-9]+(\\.[0-9]+)?([KMGTPE]i|[mkMGTPE])?$";

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static Quantity of(JsonNode value) {
        return new Quantity(value.asText());
    }

    public static boolean isValid(JsonNode value) {
        return value.asText().matches(PATTERN);
    }
}
