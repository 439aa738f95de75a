package dev.dataflow.cli.jobfile;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dataflow.core.check.Nearest;
import dev.dataflow.core.check.StepNames;
import dev.dataflow.model.Json;
import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.spec.Operation;
import dev.dataflow.model.spec.Quantity;
import dev.dataflow.model.spec.Step;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/**
 * Reads YAML as the spec's records, under the annotations from which the CRD's schema is made.
 *
 * @param path of the field being read, within its step if it is in one
 */
record Fields(Path file, String path, @Nullable String step) {
    /** What SQL and Spark call our steps. */
    private static final Map<String, String> OTHER_ENGINES = Map.of(
            "groupBy",
            "keyBy",
            "select",
            "map",
            "where",
            "filter",
            "orderBy",
            "sort",
            "withColumn",
            "extend",
            "agg",
            "aggregate",
            "repartition",
            "rebalance");

    Fields(Path file) {
        this(file, "", null);
    }

    JsonNode read(Node node, Type type) {
        if (type instanceof ParameterizedType generic) {
            Type[] arguments = generic.getActualTypeArguments();
            return generic.getRawType() == List.class ? list(node, arguments[0]) : map(node, arguments[1]);
        }
        Class<?> plain = (Class<?>) type;
        if (plain == Object.class) {
            // Only Kubernetes has a use for these.
            return JsonNodeFactory.instance.objectNode();
        }
        return plain.isRecord() && plain != Quantity.class ? record(node, plain) : scalar(node, plain);
    }

    private JsonNode list(Node node, Type element) {
        if (!(node instanceof SequenceNode sequence)) {
            throw refused(node, path + " must be a list");
        }
        ArrayNode list = JsonNodeFactory.instance.arrayNode();
        for (Node item : sequence.getValue()) {
            Fields inner = element == Step.class
                    ? new Fields(file, "", stepName(item, list.size()))
                    : new Fields(file, path + "[" + list.size() + "]", step);
            list.add(inner.read(item, element));
        }
        return list;
    }

    private static String stepName(Node step, int index) {
        String operation = Stream.of(Operation.values())
                .map(Operation::toString)
                .filter(name -> JobFile.scalar(step, name) != null)
                .findFirst()
                .orElse(null);
        return requireNonNullElse(JobFile.scalar(step, "name"), StepNames.byDefault(operation, index));
    }

    private JsonNode map(Node node, Type value) {
        ObjectNode map = JsonNodeFactory.instance.objectNode();
        entries(node).forEach((key, entry) -> map.set(key, field(key).read(entry.getValueNode(), value)));
        return map;
    }

    private JsonNode record(Node node, Class<?> type) {
        Map<String, NodeTuple> entries = entries(node);
        List<String> known =
                Stream.of(type.getRecordComponents()).map(Fields::nameOf).toList();
        entries.forEach((key, entry) -> {
            if (!known.contains(key)) {
                throw refused(
                        entry.getKeyNode(),
                        "unknown field " + field(key).path
                                + Nearest.hint(type == Step.class ? OTHER_ENGINES.getOrDefault(key, key) : key, known));
            }
        });
        ObjectNode object = JsonNodeFactory.instance.objectNode();
        for (RecordComponent component : type.getRecordComponents()) {
            Fields field = field(nameOf(component));
            NodeTuple entry = entries.get(nameOf(component));
            if (entry != null && !entry.getValueNode().getTag().equals(Tag.NULL)) {
                JsonNode value = field.read(entry.getValueNode(), component.getGenericType());
                field.checkLimits(entry.getValueNode(), value, component.getAccessor());
                object.set(nameOf(component), value);
            } else if (component.getAccessor().isAnnotationPresent(Required.class)) {
                throw refused(node, field.path + " is required");
            }
        }
        return object;
    }

    private static String nameOf(RecordComponent component) {
        JsonProperty renamed = component.getAccessor().getAnnotation(JsonProperty.class);
        return renamed == null ? component.getName() : renamed.value();
    }

    private Map<String, NodeTuple> entries(Node node) {
        if (!(node instanceof MappingNode mapping)) {
            throw refused(node, (path.isEmpty() ? "it" : path) + " must be a mapping, such as {field: value}");
        }
        Map<String, NodeTuple> entries = new LinkedHashMap<>();
        for (NodeTuple entry : mapping.getValue()) {
            String key = entry.getKeyNode() instanceof ScalarNode scalar ? scalar.getValue() : "?";
            if (entries.put(key, entry) != null) {
                throw refused(entry.getKeyNode(), field(key).path + " stands twice; does a step lack its leading -?");
            }
        }
        return entries;
    }

    private JsonNode scalar(Node node, Class<?> type) {
        JsonNode value = Scalars.of(node);
        if (type == String.class && !value.isTextual()) {
            throw refused(node, path + " must be one string; put it in quotes");
        }
        if (type == Boolean.class && !value.isBoolean()) {
            throw refused(node, path + " must be true or false");
        }
        if ((type == Integer.class || type == Long.class) && !(value.isIntegralNumber() && value.canConvertToLong())) {
            throw refused(node, path + " must be a whole number");
        }
        if (type.isEnum()) {
            List<String> names = Stream.of(type.getEnumConstants())
                    .map(constant -> Json.MAPPER.valueToTree(constant).asText())
                    .toList();
            if (!names.contains(value.asText())) {
                throw refused(node, path + " must be one of " + String.join(", ", names));
            }
        }
        if (type == Quantity.class && !Quantity.isValid(value)) {
            throw refused(node, path + " must be a quantity, such as 2, \"0.5\", 500m or 4Gi");
        }
        return value;
    }

    private void checkLimits(Node node, JsonNode value, Method field) {
        Min min = field.getAnnotation(Min.class);
        Max max = field.getAnnotation(Max.class);
        Size size = field.getAnnotation(Size.class);
        Pattern pattern = field.getAnnotation(Pattern.class);
        int length = value.isTextual()
                ? value.asText().codePointCount(0, value.asText().length())
                : value.size();
        if (min != null && value.asDouble() < min.value()) {
            throw refused(node, path + " must be at least " + (long) min.value());
        }
        if (max != null && value.asDouble() > max.value()) {
            throw refused(node, path + " must be at most " + (long) max.value());
        }
        if (size != null && length < size.min()) {
            throw refused(node, path + " must not be empty");
        }
        if (size != null && length > size.max()) {
            throw refused(
                    node, path + " may have at most " + size.max() + (value.isTextual() ? " characters" : " items"));
        }
        if (pattern != null && !value.asText().matches(pattern.value())) {
            throw refused(node, path + " must match " + pattern.value());
        }
    }

    private Fields field(String name) {
        return new Fields(file, path.isEmpty() ? name : path + "." + name, step);
    }

    private DataflowException refused(Node node, String why) {
        String place = file + ", line " + (node.getStartMark().getLine() + 1) + ": ";
        return JobFile.invalid(place + (step == null ? "" : "step " + step + ": ") + why);
    }
}
