package dev.dataflow.cli;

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
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The 22 TPC-H queries, each as one sql step, against the answers that come with the generator. */
class TpchTest {
    private static final double SCALE = 0.01;

    private static Cli cli;

    @BeforeAll
    static void generate(@TempDir Path folder) {
        cli = new Cli(folder);
        TpchTable.getTables().forEach(TpchTest::generate);
    }

    private static <E extends TpchEntity> void generate(TpchTable<E> table) {
        StringBuilder text = new StringBuilder();
        table.createGenerator(SCALE, 1, 1)
                .forEach(row -> text.append(row.toLine()).append('\n'));
        String name = table.getTableName();
        cli.write(name + ".tbl", text.toString().replace("|\n", "\n"));
        String columns = table.getColumns().stream()
                .map(column -> column.getColumnName() + ": '" + type(column) + "'")
                .collect(joining(", "));
        try (Database database = new Database(Budget.share(1), "UTC")) {
            database.execute(
                    "COPY (FROM read_csv('%1$s.tbl', delim = '|', header = false, columns = {%2$s})) TO '%1$s.parquet' (ROW_GROUP_SIZE 2048)"
                            .formatted(cli.folder().resolve(name), columns));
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

    static IntStream queries() {
        return IntStream.rangeClosed(1, 22);
    }

    @ParameterizedTest(name = "Q{0}")
    @MethodSource("queries")
    void aQueryGivesThePublishedAnswerAndNoPartOfItIsOpaque(int query) throws IOException {
        String sql = resource(query, "sql")
                .replaceFirst("(?s)CREATE OR REPLACE VIEW revenue AS(.*?);", "WITH revenue AS ($1)");
        String steps = TpchTable.getTables().stream()
                        .map(TpchTable::getTableName)
                        .filter(table -> Pattern.compile(
                                        "(?m)(FROM|JOIN|,)\\s+" + table + "(,|$| [a-zA-Z]\\w*,?$| LEFT| ON)")
                                .matcher(sql)
                                .find())
                        .map(table -> "- {name: " + table + ", read: {path: " + table + ".parquet}}\n")
                        .collect(joining())
                + "- sql: " + Json.write(sql) + "\n- write: {path: out, mode: overwrite, allowEmpty: true}";
        List<String> expected = resource(query, "result")
                .lines()
                .filter(line -> !line.isBlank())
                .toList();

        assertThat(cli.call("explain", steps, "-o", "json", "--parallelism", "3")
                        .lines())
                .noneMatch(line -> line.contains("opaque"));
        for (String parallelism : List.of("1", "3")) {
            cli.call("run", steps, "--parallelism", parallelism).lines();
            List<String> rows = cli.duckDb(
                    "SELECT concat_ws('|', *COLUMNS(*)) FROM (SELECT coalesce(COLUMNS(*)::VARCHAR, 'null') FROM '$DIR/out/*.parquet')");

            assertThat(rows).hasSameSizeAs(expected);
            for (int row = 0; row < rows.size(); row++) {
                assertThat(rows.get(row).split("\\|"))
                        .usingElementComparator(TpchTest::compare)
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
