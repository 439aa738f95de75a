package dev.dataflow.runner.exchange;

import dev.dataflow.runner.duckdb.Column;
import dev.dataflow.runner.duckdb.ParquetTypes;
import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.duckdb.SqlTree;
import dev.dataflow.runner.duckdb.SqlType;

/** How a value of each type lies in an exchange file, so that it comes back exactly. */
final class WireFormat {
    private static final String TWO_TO_64 = "18446744073709551616";

    private WireFormat() {}

    static String encode(Column column, SqlTree trees) {
        String value = Sql.name(column.name());
        if (column.type().equals("HUGEINT")) {
            // Every sum of integers is one, and two words are much faster than text.
            return "{'high': CAST(" + value + " >> 64 AS BIGINT), 'low': CAST(" + value + " & (" + TWO_TO_64
                    + " - 1) AS UBIGINT)}";
        }
        String stored = SqlType.replace(column.type(), ParquetTypes.LOSSY, trees);
        return stored.equals(column.type()) ? value : Sql.cast(value, stored);
    }

    static String decode(Column column) {
        String value = Sql.name(column.name());
        return switch (column.type()) {
            case "HUGEINT" -> "CAST(" + value + ".high AS HUGEINT) * " + TWO_TO_64 + " + " + value + ".low";
            // The merging aggregate knows which state this is, and casts it itself.
            case "AGGREGATE_STATE" -> value;
            default -> Sql.cast(value, column.type());
        };
    }
}
