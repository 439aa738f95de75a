package dev.dataflow.model.spec;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;

/** A Kubernetes quantity, such as {@code 500m} or {@code 2Gi}, written as a string or a whole number. */
public record Quantity(@JsonValue String text) {
    public static final String PATTERN = "^[0-9]+(\\.[0-9]+)?([KMGTPE]i|[mkMGTPE])?$";

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static Quantity of(JsonNode value) {
        if (!(value.isTextual() || value.isIntegralNumber()) || !value.asText().matches(PATTERN)) {
            throw new IllegalArgumentException("must be a quantity such as 2, \"0.5\", 500m or 4Gi");
        }
        return new Quantity(value.asText());
    }
}
