package dev.dataflow.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.model.Json;
import dev.dataflow.runner.duckdb.Budget;
import dev.dataflow.runner.duckdb.Database;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** TPC-H at scale factor 0.01: its tables, its queries as jobs, and the answers that come with the generator. */
record Tpch(Path folder) {
    private static final double SCALE = 0.01;

    static Tpch generate(Path folder) throws IOException {
        for (TpchTable<?> table : TpchTable.getTables()) {
            generate(table, folder.resolve(table.getTableName()));
        }
        return new Tpch(folder);
    }

    private static <E extends TpchEntity> void generate(TpchTable<E> table, Path stem) throws IOException {
        StringBuilder text = new StringBuilder();
        table.createGenerator(SCALE, 1, 1)
                .forEach(row -> text.append(row.toLine()).append('\n'));
        Files.writeString(Path.of(stem + ".tbl"), text.toString().replace("|\n", "\n"));
        String columns = table.getColumns().stream()
                .map(column -> column.getColumnName() + ": '" + type(column) + "'")
                .collect(joining(", "));
        try (Database database = new Database(Budget.share(1), "UTC")) {
            database.execute(
                    "COPY (FROM read_csv('%1$s.tbl', delim = '|', header = false, columns = {%2$s})) TO '%1$s.parquet' (ROW_GROUP_SIZE 2048)"
                            .formatted(stem, columns));
        }
    }

    private static String type(TpchColumn<?> column) {
        return switch (column.getType().getBase()) {
            case IDENTIFIER -> "BIGINT";
            case DOUBLE -> "DECIMAL(15, 2)";
            default -> column.getType().getBase().name();
        };
    }

    private static String resource(int query, String extension) throws IOException {
        try (InputStream bytes = TpchTable.class.getResourceAsStream("queries/q" + query + "." + extension)) {
            return new String(bytes.readAllBytes(), UTF_8).replaceFirst("^--.*\n", "");
        }
    }

    /** A query as one sql step, with paths that start at the parent of the folder. */
    String job(int query, int parallelism) throws IOException {
        String sql = resource(query, "sql")
                .replaceFirst("(?s)CREATE OR REPLACE VIEW revenue AS(.*?);", "WITH revenue AS ($1)");
        String reads = TpchTable.getTables().stream()
                .map(TpchTable::getTableName)
                .filter(table -> Pattern.compile("(?m)(FROM|JOIN|,)\\s+" + table + "(,|$| [a-zA-Z]\\w*,?$| LEFT| ON)")
                        .matcher(sql)
                        .find())
                .map(table ->
                        "- {name: " + table + ", read: {path: " + folder.getFileName() + "/" + table + ".parquet}}\n")
                .collect(joining());
        return "apiVersion: dataflow.dev/v1alpha1\nkind: DataflowJob\nmetadata: {name: q" + query
                + "}\nspec:\n  parallelism: " + parallelism + "\n  pipeline:\n"
                + (reads + "- sql: " + Json.write(sql) + "\n- write: {path: " + folder.getFileName()
                                + "/out, mode: overwrite, allowEmpty: true}")
                        .indent(2);
    }

    void assertAnswer(int query) throws IOException {
        List<String> expected = resource(query, "result")
                .lines()
                .filter(line -> !line.isBlank())
                .toList();
        try (Database database = new Database(Budget.share(1), "UTC")) {
            List<String> rows = database.strings(
                    "SELECT concat_ws('|', *COLUMNS(*)) FROM (SELECT coalesce(COLUMNS(*)::VARCHAR, 'null') FROM '"
                            + folder + "/out/*.parquet')");
            assertThat(rows).hasSameSizeAs(expected);
            for (int row = 0; row < rows.size(); row++) {
                assertThat(rows.get(row).split("\\|"))
                        .usingElementComparator(Tpch::compare)
                        .containsExactly(expected.get(row).split("\\|"));
            }
        }
    }

    /** The answers have averages and quotients as decimals, rounded to a scale of their own. */
    private static int compare(String one, String other) {
        if (!(one + " " + other).matches("-?[\\d.]+ -?[\\d.]+")) {
            return one.strip().compareTo(other.strip());
        }
        BigDecimal first = new BigDecimal(one);
        BigDecimal second = new BigDecimal(other);
        BigDecimal unit =
                BigDecimal.ONE.movePointLeft(Math.max(2, Math.min(9, Math.min(first.scale(), second.scale()))));
        return first.subtract(second).abs().compareTo(unit) < 0 ? 0 : 1;
    }
}
