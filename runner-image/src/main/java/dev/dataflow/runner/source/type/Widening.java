package dev.dataflow.runner.source.type;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds a type that holds every value of two others. DuckDB's own choice may round, as DOUBLE does for BIGINT. */
public final class Widening {
    private static final Pattern DECIMAL = Pattern.compile("DECIMAL\\((\\d+),(\\d+)\\)");
    private static final int DECIMAL_DIGITS = 38;
    private static final int DOUBLE_DIGITS = 15;
    private static final Shape UNTYPED = new Shape.Leaf("\"NULL\"");

    /** Each holds all that stand before it. */
    private static final List<List<String>> LADDERS = List.of(
            List.of("FLOAT", "DOUBLE"), List.of("DATE", "TIMESTAMP_S", "TIMESTAMP_MS", "TIMESTAMP", "TIMESTAMP_NS"));

    private static final Map<String, Whole> WHOLE = Map.of(
            "TINYINT", new Whole(true, 7, 3),
            "UTINYINT", new Whole(false, 8, 3),
            "SMALLINT", new Whole(true, 15, 5),
            "USMALLINT", new Whole(false, 16, 5),
            "INTEGER", new Whole(true, 31, 10),
            "UINTEGER", new Whole(false, 32, 10),
            "BIGINT", new Whole(true, 63, 19),
            "UBIGINT", new Whole(false, 64, 20));

    private record Whole(boolean signed, int bits, int digits) {
        boolean holds(Whole other) {
            return bits >= other.bits && (signed || !other.signed);
        }
    }

    private record Digits(int before, int after) {}

    private Widening() {}

    public static Optional<Shape> of(Shape one, Shape other) {
        if (one.equals(other) || other.equals(UNTYPED)) {
            return Optional.of(one);
        }
        if (one.equals(UNTYPED)) {
            return Optional.of(other);
        }
        if (one instanceof Shape.ListOf first && other instanceof Shape.ListOf second) {
            return of(first.element(), second.element()).map(Shape.ListOf::new);
        }
        if (one instanceof Shape.Struct first && other instanceof Shape.Struct second) {
            return structs(first, second);
        }
        if (one instanceof Shape.Leaf first && other instanceof Shape.Leaf second) {
            return leaves(first.type(), second.type()).map(Shape.Leaf::new);
        }
        return Optional.empty();
    }

    private static Optional<Shape> structs(Shape.Struct one, Shape.Struct other) {
        List<Shape.Member> members = new ArrayList<>();
        for (Shape.Member member : one.members()) {
            Optional<Shape> both = of(member.shape(), other.find(member.name()).orElse(UNTYPED));
            if (both.isEmpty()) {
                return both;
            }
            members.add(new Shape.Member(member.name(), both.get()));
        }
        other.members().stream()
                .filter(member -> one.find(member.name()).isEmpty())
                .forEach(members::add);
        return Optional.of(new Shape.Struct(members));
    }

    private static Optional<String> leaves(String one, String other) {
        return LADDERS.stream()
                .filter(ladder -> ladder.contains(one) && ladder.contains(other))
                .map(ladder -> ladder.get(Math.max(ladder.indexOf(one), ladder.indexOf(other))))
                .findFirst()
                .or(() -> wholes(one, other))
                .or(() -> digits(one).flatMap(first -> digits(other).flatMap(second -> decimal(first, second))))
                .or(() -> floating(one, other))
                .or(() -> floating(other, one));
    }

    private static Optional<String> wholes(String one, String other) {
        Whole first = WHOLE.get(one);
        Whole second = WHOLE.get(other);
        return first == null || second == null
                ? Optional.empty()
                : WHOLE.entrySet().stream()
                        .filter(type ->
                                type.getValue().holds(first) && type.getValue().holds(second))
                        .min(Comparator.comparingInt(type -> type.getValue().bits()))
                        .map(Map.Entry::getKey);
    }

    private static Optional<String> decimal(Digits one, Digits other) {
        int after = Math.max(one.after(), other.after());
        int all = Math.max(one.before(), other.before()) + after;
        return all <= DECIMAL_DIGITS ? Optional.of("DECIMAL(" + all + "," + after + ")") : Optional.empty();
    }

    private static Optional<String> floating(String type, String exact) {
        return digits(exact)
                .filter(digits -> type.matches("FLOAT|DOUBLE") && digits.before() + digits.after() <= DOUBLE_DIGITS)
                .map(digits -> "DOUBLE");
    }

    private static Optional<Digits> digits(String type) {
        Matcher decimal = DECIMAL.matcher(type);
        if (decimal.matches()) {
            int after = Integer.parseInt(decimal.group(2));
            return Optional.of(new Digits(Integer.parseInt(decimal.group(1)) - after, after));
        }
        return Optional.ofNullable(WHOLE.get(type)).map(whole -> new Digits(whole.digits(), 0));
    }
}
