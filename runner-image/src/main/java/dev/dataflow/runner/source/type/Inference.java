package dev.dataflow.runner.source.type;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.duckdb.Sql;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds, for columns of text, the first candidate that every value fits. The first rows only rule candidates out. The
 * best that is left is tried on all rows, and a value that refutes it rules out more, so one pass is usually enough.
 */
public final class Inference {
    private static final int FIRST_ROWS = 200;
    private static final int UNSTACKED_COLUMNS = 64;

    /** Of the first rows of a wide table, so many values are enough. */
    private static final int FIRST_VALUES = 50_000;

    /** Longer than any number or date; it keeps large values out of the heap. */
    private static final int VALUE_LENGTH = 400;

    private Inference() {}

    /** A type, and the spelling in which the values have it. */
    public record Reading(Shape.Leaf type, Spelling spelling) {
        public static final Reading TEXT = new Reading(Shape.Leaf.TEXT, Spelling.STANDARD);

        public Field field(String name) {
            return new Field(name, type, spelling, false);
        }
    }

    /** The readings that all values fit: the best, and another if it may give them other meanings. */
    public record Verdict(Reading best, @Nullable Reading rival) {}

    /** The name of a column in the queries that this class takes. */
    public static String column(int index) {
        return "c" + index;
    }

    /** Gives a verdict on each {@link #column} of a query, in one list with its candidates. */
    public static List<Verdict> infer(Database database, String query, List<List<Candidate>> candidates) {
        List<Trial> trials = IntStream.range(0, candidates.size())
                .mapToObj(index -> new Trial(column(index), candidates.get(index)))
                .toList();
        String relation = "(" + query + ")";
        List<Trial> first = open(trials);
        if (!first.isEmpty()) {
            List<String> values =
                    first.stream().map(trial -> shortened(trial.column)).toList();
            for (List<@Nullable String> row : rows(
                    database, values, relation + " LIMIT " + Math.min(FIRST_ROWS, FIRST_VALUES / first.size() + 1))) {
                IntStream.range(0, row.size()).forEach(index -> first.get(index).see(row.get(index)));
            }
        }
        for (List<Trial> open = open(trials); !open.isEmpty(); open = open(trials)) {
            judge(database, relation, open);
        }
        return trials.stream().map(trial -> trial.verdict).toList();
    }

    /**
     * Puts columns on trial in one pass. DuckDB takes milliseconds to prepare each aggregate, so of many columns, those
     * with the same trial are stacked into one, and grouped by their position in the stack.
     */
    private static void judge(Database database, String relation, List<Trial> open) {
        boolean isWide = open.size() > UNSTACKED_COLUMNS;
        Collection<List<Trial>> stacks = open.stream()
                .collect(
                        groupingBy(trial -> trial.aggregates(isWide ? "" : trial.column), LinkedHashMap::new, toList()))
                .values();
        int height = stacks.stream().mapToInt(List::size).max().orElseThrow();
        List<String> items = new ArrayList<>(List.of("unnest(range(" + height + ")) AS position"));
        List<String> aggregates = new ArrayList<>();
        for (List<Trial> stack : stacks) {
            Trial first = stack.get(0);
            items.add(stack.stream()
                    .map(trial -> trial.column)
                    .collect(joining(", ", "unnest([", "]) AS " + first.column)));
            aggregates.addAll(first.aggregates(first.column));
        }
        List<List<@Nullable String>> rows = rows(
                database,
                aggregates,
                isWide ? "(" + Sql.select(items, relation) + ") GROUP BY position ORDER BY position" : relation);
        int offset = 0;
        for (List<Trial> stack : stacks) {
            int width = stack.get(0).aggregates("").size();
            for (int position = 0; position < stack.size(); position++) {
                List<@Nullable String> results =
                        rows.isEmpty() ? Collections.nCopies(aggregates.size(), null) : rows.get(position);
                stack.get(position).judge(results.listIterator(offset));
            }
            offset += width;
        }
    }

    private static List<Trial> open(List<Trial> trials) {
        return trials.stream().filter(trial -> !trial.remaining.isEmpty()).toList();
    }

    private static String shortened(String value) {
        return "left(" + value + ", " + VALUE_LENGTH + ")";
    }

    private static List<List<@Nullable String>> rows(Database database, List<String> items, String from) {
        return database.query(Sql.select(items, from), row -> {
            List<@Nullable String> values = new ArrayList<>();
            for (int index = 1; index <= items.size(); index++) {
                values.add(row.getString(index));
            }
            return Collections.unmodifiableList(values);
        });
    }

    /** One column's search. */
    private static final class Trial {
        private final String column;
        private final List<Candidate> remaining;
        private boolean hasValue;
        private Verdict verdict = new Verdict(Reading.TEXT, null);

        Trial(String column, List<Candidate> candidates) {
            this.column = column;
            this.remaining = new ArrayList<>(candidates);
        }

        void see(@Nullable String value) {
            if (value != null) {
                hasValue = true;
                remaining.removeIf(candidate -> !candidate.resembles(value));
            }
        }

        private List<Candidate> onTrial() {
            Candidate best = remaining.get(0);
            return remaining.stream()
                    .filter(other -> other.equals(best) || best.rivals(other))
                    .toList();
        }

        /** For each candidate on trial, a value that refutes it and the type; before any value is known, a value. */
        List<String> aggregates(String values) {
            if (!hasValue) {
                return List.of(shortened("min(" + values + ")"));
            }
            List<String> aggregates = new ArrayList<>();
            for (Candidate candidate : onTrial()) {
                aggregates.add(
                        shortened("min(CASE WHEN " + candidate.fits(values) + " THEN NULL ELSE " + values + " END)"));
                aggregates.add(candidate.type().apply(values));
            }
            return aggregates;
        }

        void judge(Iterator<@Nullable String> results) {
            if (!hasValue) {
                see(results.next());
                if (!hasValue) {
                    remaining.clear();
                }
                return;
            }
            Candidate best = remaining.get(0);
            List<Reading> readings = new ArrayList<>();
            for (Candidate candidate : onTrial()) {
                String refutation = results.next();
                String type = results.next();
                if (refutation == null && type != null) {
                    readings.add(new Reading(new Shape.Leaf(type), candidate.spelling()));
                } else {
                    remaining.remove(candidate);
                    see(refutation);
                }
            }
            if (remaining.contains(best)) {
                verdict = new Verdict(readings.get(0), readings.size() > 1 ? readings.get(1) : null);
                remaining.clear();
            }
        }
    }
}
