package dev.dataflow.runner.task;

import static java.util.stream.Collectors.joining;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.Failure;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.duckdb.QueryException;
import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.volume.StorageFailures;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Stream;

/** The named relations of one turn of a task, from which each of its queries is put together. */
final class Relations {
    /** How long the search for the step behind an error may go on. */
    private static final Duration SEARCH_TIME = Duration.ofSeconds(20);

    private final Database database;
    private final Map<String, Relation> relations = new HashMap<>();
    private final Set<String> tables = new HashSet<>();

    /**
     * A SELECT over other relations.
     *
     * @param step the one to blame if it fails
     * @param explain for a relation that reads files, its own account of an error
     */
    record Relation(String sql, List<String> reads, String step, Function<QueryException, Optional<Failure>> explain) {
        Relation(String sql, List<String> reads, String step) {
            this(sql, reads, step, error -> Optional.empty());
        }
    }

    Relations(Database database) {
        this.database = database;
    }

    void define(String name, Relation relation) {
        relations.put(name, relation);
    }

    /** Computes a relation once, for several readers who must all see the same rows. */
    void materialise(String name, Relation relation) {
        run(relation, query -> database.update("CREATE TEMP TABLE " + name + " AS " + query));
        tables.add(name);
    }

    boolean has(String name) {
        return relations.containsKey(name) || tables.contains(name);
    }

    /** The rows of some relations together, if there are any. */
    static Optional<Relation> union(List<String> names, String step) {
        return Optional.of(names)
                .filter(some -> !some.isEmpty())
                .map(some -> new Relation(
                        Sql.unionAll(some.stream()
                                .map(name -> "SELECT * FROM " + name)
                                .toList()),
                        some,
                        step));
    }

    void dropTables() {
        tables.forEach(table -> database.execute("DROP TABLE " + table));
    }

    /** Hands a relation's whole query to what runs it, and blames any error on a step. */
    <T> T run(Relation relation, Function<String, T> consumer) {
        try {
            return consumer.apply(query(relation));
        } catch (QueryException error) {
            throw new DataflowException(blame(relation, error));
        }
    }

    private String query(Relation relation) {
        Map<String, Relation> upstream = upstream(relation, new LinkedHashMap<>());
        return upstream.entrySet().stream()
                        .map(named -> named.getKey() + " AS NOT MATERIALIZED ("
                                + named.getValue().sql() + ")")
                        .collect(
                                () -> new StringJoiner(",\n", "WITH ", "\n").setEmptyValue(""),
                                StringJoiner::add,
                                StringJoiner::merge)
                + relation.sql();
    }

    /** Adds what a relation reads, each after its own inputs. A materialised one is a table, and needs no SQL. */
    private Map<String, Relation> upstream(Relation relation, Map<String, Relation> found) {
        for (String name : relation.reads()) {
            Relation input = relations.get(name);
            if (input != null && !found.containsKey(name)) {
                upstream(input, found).put(name, input);
            }
        }
        return found;
    }

    /** A chain is one query, and DuckDB's errors do not say where. So its parts are run alone, from the end backwards. */
    private Failure blame(Relation target, QueryException error) {
        Collection<Relation> upstream = upstream(target, new LinkedHashMap<>()).values();
        for (Relation relation :
                Stream.concat(upstream.stream(), Stream.of(target)).toList()) {
            Optional<Failure> explained = relation.explain().apply(error);
            if (explained.isPresent()) {
                return explained.get().inStep(relation.step());
            }
        }
        Failure failure = StorageFailures.refine(error.failure());
        Relation suspect = target;
        long deadline = System.nanoTime() + SEARCH_TIME.toNanos();
        while (failure.code() == FailureCode.BAD_DATA && System.nanoTime() < deadline) {
            Optional<Relation> earlier = suspect.reads().stream()
                    .map(relations::get)
                    .filter(input -> input != null && failsAlike(input, error))
                    .findFirst();
            if (earlier.isEmpty()) {
                return failure.inStep(suspect.step());
            }
            suspect = earlier.get();
        }
        return failure.inStep(
                Stream.concat(upstream(suspect, new LinkedHashMap<>()).values().stream(), Stream.of(suspect))
                        .map(Relation::step)
                        .distinct()
                        .collect(joining(", ")));
    }

    private boolean failsAlike(Relation relation, QueryException error) {
        try {
            database.strings("SELECT max(hash(*COLUMNS(*))) FROM (" + query(relation) + ")");
            return false;
        } catch (QueryException again) {
            return again.kind().equals(error.kind());
        }
    }
}
