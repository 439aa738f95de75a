package dev.dataflow.cli.jobfile;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.math.BigDecimal;
import java.util.Set;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.Tag;

/** YAML's scalars as the JSON that kubectl would send for them. */
final class Scalars extends SafeConstructor {
    private Scalars() {
        super(new LoaderOptions());
    }

    /** The value; a missing node for what is no scalar. */
    static JsonNode of(Node node) {
        JsonNodeFactory json = JsonNodeFactory.instance;
        if (!(node instanceof ScalarNode scalar) || node.getTag().equals(Tag.NULL)) {
            return json.missingNode();
        }
        if (node.getTag().equals(Tag.BOOL)) {
            return json.booleanNode(scalar.getValue().matches("(?i)y|yes|true|on"));
        }
        // Go's YAML has no numbers in base 60, and gives a date back as it was written.
        if (!Set.of(Tag.INT, Tag.FLOAT).contains(node.getTag())
                || scalar.getValue().contains(":")) {
            return json.textNode(scalar.getValue());
        }
        try {
            return json.numberNode(
                    new BigDecimal(new Scalars().constructObject(node).toString()).toBigIntegerExact());
        } catch (ArithmeticException | NumberFormatException notWhole) {
            return json.missingNode();
        }
    }
}
