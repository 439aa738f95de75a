package dev.dataflow.runner.program;

import static java.util.Objects.requireNonNull;

import dev.dataflow.model.Digest;
import dev.dataflow.model.Json;
import dev.dataflow.model.plan.Outline;
import dev.dataflow.model.plan.ResultKeys;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Works out the {@link ResultKeys} of operators. An edit of a job changes those below it, and no others. */
public final class Keys {
    /** The ids of operators shift when a step is added, so they must not count. */
    private static final Pattern RELATION = Pattern.compile("\"#(?:node|input)\\d+");

    private static final int LENGTH = 24;

    private Keys() {}

    /**
     * Gives the keys.
     *
     * @param setting all that every operator's rows may depend on
     * @param repeatable whether some SQL would mean the same in another run
     */
    public static ResultKeys of(List<Operator> operators, String setting, Predicate<String> repeatable) {
        Map<Integer, String> nodes = new TreeMap<>();
        Map<Integer, String> links = new TreeMap<>();
        Set<String> taken = new HashSet<>();
        Function<String, String> text = sql -> repeatable.test(sql)
                ? RELATION.matcher(sql).replaceAll("\"#")
                : UUID.randomUUID().toString();
        for (Operator operator : operators) {
            List<Object> parts =
                    new ArrayList<>(List.of(setting, operator.kind(), text.apply(operator.sql()), operator.body()));
            for (Feed feed : operator.feeds()) {
                String link = digest(List.of(
                        requireNonNull(nodes.get(feed.from())), feed.spread(), text.apply(feed.exchangedSql())));
                links.put(feed.link(), link);
                parts.add(feed.port() + " " + link);
            }
            if (operator.kind() == Outline.Kind.SINK) {
                parts.add(operator.step());
            }
            // Two operators with one SQL may still give different rows, as a limit does.
            String key = digest(parts);
            while (!taken.add(key)) {
                key = digest(List.of(key));
            }
            nodes.put(operator.id(), key);
        }
        return new ResultKeys(nodes, links);
    }

    private static String digest(List<Object> parts) {
        return Digest.of(Json.write(parts.toArray())).substring(0, LENGTH);
    }
}
