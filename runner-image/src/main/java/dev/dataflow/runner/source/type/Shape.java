package dev.dataflow.runner.source.type;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.dataflow.runner.duckdb.Column;
import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.duckdb.Sql;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** A DuckDB type with its lists and structs taken apart. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, include = JsonTypeInfo.As.WRAPPER_OBJECT)
@JsonSubTypes({
    @JsonSubTypes.Type(value = Shape.Leaf.class, name = "leaf"),
    @JsonSubTypes.Type(value = Shape.ListOf.class, name = "list"),
    @JsonSubTypes.Type(value = Shape.Struct.class, name = "struct")
})
public sealed interface Shape {
    String sql();

    /** The same lists and structs around other types. */
    Shape mapLeaves(UnaryOperator<Leaf> change);

    /** Takes apart a type that DuckDB has spelled. */
    static Shape of(String type, Database database) {
        boolean isList = type.endsWith("[]");
        if (!isList && !(type.startsWith("STRUCT(") && type.endsWith(")"))) {
            return new Leaf(type);
        }
        List<Column> parts = database.describe("SELECT unnest(" + Sql.cast("NULL", type) + ")");
        return isList
                ? new ListOf(of(parts.get(0).type(), database))
                : new Struct(parts.stream()
                        .map(part -> new Member(part.name(), of(part.type(), database)))
                        .toList());
    }

    record Leaf(String type) implements Shape {
        public static final Leaf TEXT = new Leaf("VARCHAR");
        public static final Leaf JSON = new Leaf("JSON");

        @Override
        public String sql() {
            return type;
        }

        @Override
        public Shape mapLeaves(UnaryOperator<Leaf> change) {
            return change.apply(this);
        }

        /** Whether its text is itself JSON, or another structure, and not one plain value. */
        public boolean isDocument() {
            return equals(JSON) || type.startsWith("MAP(");
        }
    }

    record ListOf(Shape element) implements Shape {
        @Override
        public String sql() {
            return element.sql() + "[]";
        }

        @Override
        public Shape mapLeaves(UnaryOperator<Leaf> change) {
            return new ListOf(element.mapLeaves(change));
        }
    }

    record Struct(List<Member> members) implements Shape {
        @Override
        public String sql() {
            return members.stream()
                    .map(member ->
                            Sql.name(member.name()) + " " + member.shape().sql())
                    .collect(joining(", ", "STRUCT(", ")"));
        }

        @Override
        public Shape mapLeaves(UnaryOperator<Leaf> change) {
            return new Struct(members.stream()
                    .map(member -> new Member(member.name(), member.shape().mapLeaves(change)))
                    .toList());
        }

        /** Like all names in DuckDB, a member's has no letter case. */
        public Optional<Shape> find(String name) {
            return members.stream()
                    .filter(member -> Names.same(member.name(), name))
                    .map(Member::shape)
                    .findFirst();
        }
    }

    record Member(String name, Shape shape) {}
}
