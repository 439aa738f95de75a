package dev.dataflow.runner.source;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.runner.duckdb.Column;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CsvTypesTest {
    @RegisterExtension
    final Inputs volume = new Inputs();

    /** A file of one column {@code v}, with a value for each word. */
    private Inputs withValues(String values) {
        return volume.with(
                "f.csv",
                "v;\n"
                        + Stream.of(values.split(" "))
                                .map(value -> value.replace('_', ' ') + ";\n")
                                .collect(joining()));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            1 -2 "3"                         | BIGINT        | 1 -2 3
            1 007                            | VARCHAR       | '1' '007'
            1 +49                            | VARCHAR       | '1' '+49'
            1 ""                             | VARCHAR       | '1' ''
            NO no                            | VARCHAR       | 'NO' 'no'
            true FALSE                       | BOOLEAN       | true false
            1 12345678901234567890           | DECIMAL(38,0) | 1 12345678901234567890
            1 1.50 1e-07 nan                 | DOUBLE        | 1.0 1.5 1e-07 nan
            0.30000000000000004              | DOUBLE        | 0.30000000000000004
            0.5 9007199254740993             | DECIMAL(38,1) | 0.5 9007199254740993.0
            1.5 1e400                        | VARCHAR       | '1.5' '1e400'
            1 2310009E13                     | VARCHAR       | '1' '2310009E13'
            Nan 1E5                          | VARCHAR       | 'Nan' '1E5'
            1,5 1.234,25 7                   | DOUBLE        | 1.5 1234.25 7.0
            1,234.5                          | DOUBLE        | 1234.5
            1_234,5 7 -12\u00a0345\u202f678 | DOUBLE | 1234.5 7.0 -12345678.0
            1_234.5 1.5                      | DOUBLE        | 1234.5 1.5
            1'234.5                          | DOUBLE        | 1234.5
            123_456_789                      | VARCHAR       | '123 456 789'
            12_34,5                          | VARCHAR       | '12 34,5'
            2024-02-29                       | DATE          | 2024-02-29
            2024-02-29 2023-02-29            | VARCHAR       | '2024-02-29' '2023-02-29'
            2024-01-01 2024-01-01T10:00      | TIMESTAMP     | 2024-01-01 00:00:00 2024-01-01 10:00:00
            2024-01-01T10:00+02:00           | TIMESTAMP WITH TIME ZONE | 2024-01-01 08:00:00+00
            2024-01-01T10:00Z 2024-01-01     | VARCHAR       | '2024-01-01T10:00Z' '2024-01-01'
            2024-01-01T10:00:00.123456789    | VARCHAR       | '2024-01-01T10:00:00.123456789'
            01/02/2024 13/02/2024            | DATE          | 2024-02-01 2024-02-13
            01/02/2024 2/13/2024_9:30        | TIMESTAMP     | 2024-01-02 00:00:00 2024-02-13 09:30:00
            1.2.2024                         | DATE          | 2024-02-01
            1_March_2024                     | DATE          | 2024-03-01
            01/02/24                         | VARCHAR       | '01/02/24'
            """)
    void aTypeIsInferredOnlyWhereNothingIsLost(String values, String type, String read) {
        assertThat(String.join(" ", withValues(values).read("f.csv"))).isEqualTo("v " + type + " " + read);
    }

    @Test
    void theLastRowCountsAsMuchAsTheFirst() {
        volume.with("f.csv", "a,b,c,d\n" + "1,1,,01/02/2024\n".repeat(30_000) + "007,1.5,2,01/13/2024\n");
        assertThat(volume.read("f.csv"))
                .startsWith("a VARCHAR, b DOUBLE, c BIGINT, d DATE", "'1'|1.0|NULL|2024-01-02")
                .endsWith("'007'|1.5|2|2024-01-13");
    }

    @Test
    void eachOfManyColumnsGetsItsOwnType() {
        List<String> last = List.of("2", "2.5", "007", "0.12345678901234567891", "", "2024-01-02");
        List<String> types = List.of("BIGINT", "DOUBLE", "VARCHAR", "DECIMAL(38,20)", "VARCHAR", "DATE");
        Function<IntFunction<String>, String> row =
                cell -> IntStream.range(0, 500).mapToObj(cell).collect(joining(",", "", "\n"));
        String header = row.apply(column -> "c" + column);
        volume.with(
                "f.csv",
                header
                        + row.apply(column -> column % 6 < 4 ? "1" : "").repeat(300)
                        + row.apply(column -> last.get(column % 6)));
        assertThat(volume.pin("f.csv").columns())
                .isEqualTo(IntStream.range(0, 500)
                        .mapToObj(column -> new Column("c" + column, types.get(column % 6)))
                        .toList());
        assertThat(volume.with("f.csv", header).pin("f.csv").columns())
                .extracting(Column::type)
                .containsOnly("VARCHAR");
    }

    @Test
    void twoMeaningsAreRefusedUntilAnOptionChooses() {
        assertThat(withValues("01/01/2024 01/02/2024").refusal("f.csv"))
                .contains("f.csv, line 3", "column v", "01/02/2024", "dateFormat");
        assertThat(volume.read("f.csv", "dateFormat", "%m/%d/%Y")).endsWith("2024-01-02");
        assertThat(withValues("5 1,234").refusal("f.csv")).contains("line 3", "1,234", "decimalSeparator");
        assertThat(volume.read("f.csv", "decimalSeparator", ",")).endsWith("1.234");
        assertThat(volume.read("f.csv", "thousandsSeparator", ",")).endsWith("1234");
        assertThat(withValues("1.234").refusal("f.csv")).contains("1.234 or 1234");
        assertThat(volume.with("f.csv", "a;b\n1 234,5;1 200\n").refusal("f.csv"))
                .contains("line 2", "column b", "thousandsSeparator");
        assertThat(volume.read("f.csv", "decimalSeparator", ",", "thousandsSeparator", " "))
                .endsWith("1234.5|1200");
        assertThat(volume.read("f.csv", "schema", "b TEXT")).endsWith("1234.5|'1 200'");
        assertThat(withValues("192.168.100.200").refusal("f.csv")).contains("VARCHAR");
        assertThat(volume.with("f.csv", "a,b\n1.234,\"1,5\"\n").read("f.csv")).endsWith("1.234|'1,5'");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            BIGINT       | 007 2.0 _3 1e3 ""            | 7 2 3 1000 NULL       | 1.5
            TINYINT      | 127                          | 127                   | 128
            DECIMAL(5,2) | 1.5 1.250                    | 1.50 1.25             | 1.255
            DOUBLE       | 0.10000000000000001 0 NaN    | 0.1 0.0 nan           | 9007199254740993
            BOOLEAN      | yes 0                        | true false            | maybe
            DATE         | 2024-1-2 2024-01-03T00:00:00 | 2024-01-02 2024-01-03 | 2024-01-02T10:00:00
            DATE         | 2024/01/02                   | 2024-01-02            | 01/02/03
            TIMESTAMP    | 2024-01-02T10:00:00Z         | 2024-01-02 10:00:00   | 2024-01-02T10:00:00+02:00
            TIMESTAMP_MS | 2024-01-02T10:00:00.1230     | 2024-01-02 10:00:00.123 | 2024-01-02T10:00:00.1234
            INTEGER[]    | [1,NULL]                     | [1, NULL]             | [1,1.5]
            """)
    void aDeclaredTypeTakesOnlyWhatItHolds(String type, String values, String read, String misfit) {
        Source source = withValues(values).pin("f.csv", "schema", "v " + type);
        assertThat(String.join(" ", volume.rows(source, 1))).isEqualTo(read);
        assertThat(withValues(values + " " + misfit).refusal("f.csv", "schema", "v " + type))
                .contains("BadData", "f.csv, line " + (values.split(" ").length + 2), "column v", misfit);
    }

    @Test
    void declaredColumnsFollowTheSpellingOptions() {
        Object[] options = {"schema", "n DECIMAL(9,2), d DATE", "thousandsSeparator", ".", "dateFormat", "%d.%m.%Y"};
        assertThat(volume.with("f.csv", "n;d\n1.234,5;1.2.2024\n1;2024-03-04\n").read("f.csv", options))
                .endsWith("1234.50|2024-02-01", "1.00|2024-03-04");
        assertThat(volume.with("f.csv", "n;d\n\n1.5;\n").refusal("f.csv", options))
                .contains("line 3", "'1.5'");
        assertThat(withValues("1.2.2024_10:30").refusal("f.csv", "schema", "v DATE", "dateFormat", "%d.%m.%Y %H:%M"))
                .contains("line 2");
        assertThat(withValues("1.2.2024_10:30+02")
                        .read("f.csv", "schema", "v TIMESTAMPTZ", "dateFormat", "%d.%m.%Y %H:%M%z"))
                .endsWith("2024-02-01 08:30:00+00");
        assertThat(volume.with("f.csv", "n;d\n1;1.2.24\n").refusal("f.csv", options))
                .contains("line 2", "'1.2.24'");
        assertThat(volume.with("f.csv", "n;d\n1;2024-03-04 10:00\n").refusal("f.csv", options))
                .contains("line 2");
    }
}
