package dev.dataflow.runner.source.format;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dataflow.runner.source.type.Names;
import dev.dataflow.runner.source.type.Shape;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What JSON values at one place have been seen to be, merged from the answers of {@code json_structure}. */
final class JsonStructure {
    /** An object with more keys is a map, of which a struct would be mostly NULL. */
    private static final int STRUCT_MEMBERS = 200;

    private static final int DEPTH = 20;

    private final Set<Kind> kinds = EnumSet.noneOf(Kind.class);
    private final Map<String, JsonStructure> members = new LinkedHashMap<>();
    private final int depth;
    private @Nullable JsonStructure element;

    enum Kind {
        BOOLEAN,
        NUMBER,
        STRING,
        ARRAY,
        OBJECT,
        /** DuckDB's answer for an empty object, and for the items of an array that differ in kind. */
        UNKNOWN
    }

    JsonStructure(int depth) {
        this.depth = depth;
    }

    void add(JsonNode structure) {
        if (depth > DEPTH || kinds.contains(Kind.UNKNOWN)) {
            kinds.add(Kind.UNKNOWN);
        } else if (structure.isObject()) {
            kinds.add(Kind.OBJECT);
            structure
                    .properties()
                    .forEach(member -> members.computeIfAbsent(member.getKey(), key -> new JsonStructure(depth + 1))
                            .add(member.getValue()));
            if (depth > 0 && members.size() > STRUCT_MEMBERS) {
                kinds.add(Kind.UNKNOWN);
            }
        } else if (structure.isArray()) {
            kinds.add(Kind.ARRAY);
            element().add(structure.path(0));
        } else if (!structure.asText().equals("NULL")) {
            kinds.add(
                    switch (structure.asText()) {
                        case "BOOLEAN" -> Kind.BOOLEAN;
                        case "VARCHAR" -> Kind.STRING;
                        case "JSON" -> Kind.UNKNOWN;
                        default -> Kind.NUMBER;
                    });
        }
    }

    Map<String, JsonStructure> members() {
        return members;
    }

    JsonStructure element() {
        if (element == null) {
            element = new JsonStructure(depth + 1);
        }
        return element;
    }

    boolean isOnly(Kind kind) {
        return kinds.equals(Set.of(kind));
    }

    /** Whether DuckDB can tell all keys apart as the names of a struct's members. */
    boolean isStruct() {
        return isOnly(Kind.OBJECT)
                && members.keySet().stream().noneMatch(key -> key.isEmpty() || key.contains("\0"))
                && members.keySet().stream().map(Names::fold).distinct().count() == members.size();
    }

    boolean isScalar() {
        return Set.of(Kind.BOOLEAN, Kind.NUMBER, Kind.STRING).containsAll(kinds);
    }

    /** Its lists and structs, with a type for each scalar. Whatever else it is stays JSON. */
    Shape shape(Function<JsonStructure, Shape> scalarType) {
        if (isOnly(Kind.ARRAY)) {
            return new Shape.ListOf(element().shape(scalarType));
        }
        if (isStruct()) {
            return new Shape.Struct(members.entrySet().stream()
                    .map(member ->
                            new Shape.Member(member.getKey(), member.getValue().shape(scalarType)))
                    .toList());
        }
        return isScalar() ? scalarType.apply(this) : Shape.Leaf.JSON;
    }

    /** Whether a declared type has a place for every array and key; {@code json_transform} would drop the others. */
    boolean fitsInto(Shape declared) {
        if (kinds.isEmpty() || declared instanceof Shape.Leaf) {
            return true;
        }
        if (declared instanceof Shape.ListOf list) {
            return isOnly(Kind.ARRAY) && element().fitsInto(list.element());
        }
        List<Shape.Member> places = ((Shape.Struct) declared).members();
        return isOnly(Kind.OBJECT)
                && members.entrySet().stream()
                        .allMatch(member -> places.stream()
                                .anyMatch(place -> place.name().equals(member.getKey())
                                        && member.getValue().fitsInto(place.shape())));
    }
}
