package dev.dataflow.runner.exchange;

import dev.dataflow.runner.duckdb.Column;
import dev.dataflow.runner.duckdb.ParquetTypes;
import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.duckdb.SqlTree;
import dev.dataflow.runner.duckdb.SqlType;
import java.util.Locale;

/** How a value of each type lies in an exchange file, so that it comes back exactly. */
final class WireFormat {
    private static final String TWO_TO_63 = "CAST(9223372036854775808 AS HUGEINT)";
    private static final String LOW_BITS = "CAST(18446744073709551615 AS HUGEINT)";

    private WireFormat() {}

    static String encode(Column column, SqlTree trees) {
        String value = Sql.name(column.name());
        if (column.type().equals("HUGEINT")) {
            // Every sum of integers is one, and two words are much faster than text.
            return "{'high': CAST(" + value + " >> 64 AS BIGINT), 'low': CAST(" + value + " & " + LOW_BITS
                    + " AS UBIGINT)}";
        }
        String stored = SqlType.replace(column.type(), ParquetTypes.LOSSY, trees);
        return stored.equals(column.type()) ? value : Sql.cast(value, stored);
    }

    static String decode(Column column) {
        String value = Sql.name(column.name());
        return switch (column.type()) {
            // In halves, since DuckDB takes the product that gives the smallest HUGEINT for an overflow.
            case "HUGEINT" ->
                String.format(Locale.ROOT, "%2$s * %1$s.high + %1$s.low + %2$s * %1$s.high", value, TWO_TO_63);
            // The merging aggregate knows which state this is, and casts it itself.
            case "AGGREGATE_STATE" -> value;
            default -> Sql.cast(value, column.type());
        };
    }
}
