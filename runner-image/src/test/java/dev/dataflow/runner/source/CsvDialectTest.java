package dev.dataflow.runner.source;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.model.Json;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class CsvDialectTest {
    @RegisterExtension
    final Inputs volume = new Inputs();

    private List<String> read(String text, Object... options) {
        return volume.with("f.csv", text).read("f.csv", options);
    }

    private String refusal(String text, Object... options) {
        return volume.with("f.csv", text).refusal("f.csv", options);
    }

    @Test
    void filesAsPeopleSaveThemGiveTheCleanResult() {
        for (String text : List.of(
                "shop,units\r\nnorth,3\nsouth,4\r\r\n",
                "  \nshop,units\n \t\nnorth,3\n  \nsouth,4\n ",
                "shop, units\nnorth,3\nsouth,4",
                "\uFEFF\"shop\",units\r\nnorth,3\r\n\r\nsouth,4\r\n\r\n",
                "shop\tunits\rnorth\t3\rsouth\t4\r",
                "shop, units\nnorth, 3\n\"south\", 4\n",
                "shop |units |\nnorth|3|\nsouth|4|\n",
                "sep=;\nshop;units\nnorth;3\nsouth;4\n",
                "\r\n\r\nshop,units\r\nnorth,3\r\nsouth,4\r\n",
                "\uFEFF\n\nshop,units\nnorth,3\nsouth,4\n",
                "\uFEFF\"Sales,\r\nall\",\r\n,\r\nshop,units\r\nnorth,3\r\nsouth,4\r\n",
                "Sales, 2024\n\nshop;units\nnorth;3\n\nsouth;4\n")) {
            assertThat(read(text)).as(text).containsExactly("shop VARCHAR, units BIGINT", "'north'|3", "'south'|4");
        }
    }

    @Test
    void quotesAndLineBreaksAnywhereLoseNoRow() {
        Random random = new Random(3);
        List<String> parts = List.of("x", "y z", ",", ";", "\"", "\n", "\r\n", "é");
        Supplier<String> text = () -> random.ints(1 + random.nextInt(3), 0, parts.size())
                .mapToObj(parts::get)
                .collect(joining());
        UnaryOperator<String> field = value ->
                value.matches("[\\w é]+") && random.nextBoolean() ? value : '"' + value.replace("\"", "\"\"") + '"';
        for (int round = 0; round < 60; round++) {
            String end = random.nextBoolean() ? "\n" : "\r\n";
            List<String> names = List.of("a" + text.get() + "a", "b" + text.get() + "b");
            StringBuilder file = new StringBuilder(random.nextBoolean() ? "\uFEFF" : "");
            file.append(end.repeat(random.nextInt(4) / 3));
            file.append(random.nextInt(3) == 0 ? field.apply("t" + text.get()) + end + end : "");
            file.append(names.stream().map(field).collect(joining(",")));
            List<String> expected = new ArrayList<>(List.of(String.join(" VARCHAR, ", names) + " VARCHAR"));
            for (int row = 0; row < 3; row++) {
                List<String> values = List.of(text.get(), text.get());
                file.append(end.repeat(1 + random.nextInt(2)))
                        .append(values.stream().map(field).collect(joining(",")));
                expected.add("'" + String.join("'|'", values) + "'");
            }
            assertThat(read(file.toString())).as(Json.write(file.toString())).isEqualTo(expected);
        }
    }

    @Test
    void quotedLinesThatLookLikeRowsStayInTheirFieldInALargeFile() {
        Random random = new Random(4);
        String text = IntStream.range(0, 250_000)
                .mapToObj(id -> id + ",\"" + "7,x\n".repeat(random.nextInt(80)) + "\"\n")
                .collect(joining());
        Source source = volume.with("f.csv", "id,note\n" + text).pin("f.csv", "schema", "id INT, note TEXT");
        assertThat(volume.rows(source, source.columns().subList(0, 1), new Share(0, 1))
                        .size())
                .isEqualTo(250_000);
    }

    @Test
    void aTsvFileIsSplitAtTabsIfItHasAny() {
        assertThat(volume.with("f.tsv", "a,b\tc\nx,y\tz\n").read("f.tsv")).endsWith("'x,y'|'z'");
        assertThat(volume.with("f.tsv", "a;b\nx;y\n").read("f.tsv")).endsWith("'x'|'y'");
        assertThat(volume.with("f.tsv", "a\nx,y\n").read("f.tsv")).endsWith("'x,y'");
    }

    @Test
    void optionsDescribeOtherDialects() {
        assertThat(read(
                        "\"by\nme\"\nx,y,z\n'a:b':NA\n'NA':2\n",
                        "skipLines",
                        3,
                        "delimiter",
                        ":",
                        "quote",
                        "'",
                        "header",
                        false,
                        "nullValue",
                        "NA"))
                .containsExactly("column0 VARCHAR, column1 BIGINT", "'a:b'|NULL", "'NA'|2");
        assertThat(read("\"by\nme\"\na\n1\n", "skipLines", 2)).containsExactly("a BIGINT", "1");
        assertThat(read("a,b\n\"x,y\n", "quote", "")).containsExactly("a VARCHAR, b VARCHAR", "'\"x'|'y'");
        assertThat(read("a, b, c\n1, , x\n2, 3,\"y, z\"\n")).endsWith("1|NULL|'x'", "2|3|'y, z'");
        assertThat(read("1,x\n", "header", false, "schema", "id INT, name TEXT"))
                .containsExactly("id INTEGER, name VARCHAR", "1|'x'");
    }

    @Test
    void aBackslashEscapesOnlyWhenNamedAndOnlyInsideQuotes() {
        String text = """
                a,b
                "say \\"hi\\"",c:\\\\d\\
                "x,\\\\","\\n\\\\\\""
                "",
                """;
        assertThat(read(text, "escape", "\\"))
                .containsExactly("a VARCHAR, b VARCHAR", "'say \"hi\"'|'c:\\\\d\\'", "'x,\\'|'\\n\\\"'", "''|NULL");
        assertThat(refusal(text)).contains("line 2", "set escape");
        assertThat(refusal("a\n\"5\\\"\"\n")).contains("line 2", "set escape");
        assertThat(refusal("a\n\"x\"\"y\"\n", "escape", "\\")).contains("line 2", "text follows");
        assertThat(read("a\n\"x\"\"y\"\n", "escape", "\"")).endsWith("'x\"y'");
        assertThat(refusal(text, "escape", "\\", "quote", "")).contains("InvalidJob", "escape");
        assertThat(refusal(text, "escape", "é")).contains("InvalidJob", "escape");
    }

    @Test
    void aBrokenRowIsNamedByItsLine() {
        assertThat(refusal("a,b\n1,2\n3,4,5\n6,7,8\n9,10,11\n")).contains("BadData", "f.csv, line 3", "3 fields");
        assertThat(refusal("a,b\r\n\"x\r\ny\",2\r\n\r\n3\r\n")).contains("line 5", "1 field,");
        assertThat(refusal("a,b\n1,2\n3,\"x\n4,y\n")).contains("line 3", "never closed");
        assertThat(refusal("Report\na,b\n1,2\n")).contains("line 2", "skipLines");
        assertThat(refusal("a,b,\n" + "1,2,\n".repeat(100) + "1,2,3\n")).contains("line 102");
    }

    @Test
    void aBrokenRowFailsATaskThatWantsNoColumn() {
        volume.with("d/1.csv", "a,b\n1,2\n").with("d/2.csv", "a,b\n" + "1,2\n".repeat(50_000) + "1,2,3\n");
        Source source = volume.pin("d", "schema", "a INT, b INT");
        assertThat(Inputs.refusal(() -> volume.rows(source, List.of(), new Share(0, 1))))
                .contains("d/2.csv, line 50002");
    }

    @Test
    void doubtsAboutTheHeaderOrDelimiterNameTheOption() {
        assertThat(refusal("1,x\n2,y\n")).contains("line 1", "set header");
        assertThat(refusal("Report,,\na,b,c\n1,2,3\n")).contains("line 1", "skipLines");
        assertThat(refusal("a;b,c\n1;2,3\n")).contains("set delimiter");
        assertThat(read(",a,\n0,1,2\n", "header", true))
                .containsExactly("column0 BIGINT, a BIGINT, column2 BIGINT", "0|1|2");
    }

    @Test
    void aRowOfUnitsIsNeitherReadNorLeftOutUnasked() {
        for (String units : List.of(",kg,EUR", "name,(kg),", ",kg,")) {
            String text = "shop,weight,price\n" + units + "\nnorth,3,1.5\nsouth,4,2\n";
            assertThat(refusal(text)).contains("f.csv, line 2", "unitsRow");
            assertThat(read(text, "unitsRow", true))
                    .containsExactly("shop VARCHAR, weight BIGINT, price DOUBLE", "'north'|3|1.5", "'south'|4|2.0");
            assertThat(read(text, "unitsRow", false)).hasSize(4);
        }
        assertThat(read("shop,weight,price\nwest,n/a,n/a\nnorth,3,1.5\nsouth,4,2\n"))
                .hasSize(4);
        assertThat(refusal("a,b\n,\"\nx,1\n\"y\",2\n", "unitsRow", true)).contains("line 2", "quote");
        assertThat(read("shop,weight\nwest,heavy\nnorth,3\nsouth,4\n")).hasSize(4);
    }

    @Test
    void aRowOfTotalsIsNeitherReadNorLeftOutUnasked() {
        String text = "shop,day,units\nnorth,mon,3\nsouth,tue,4\n\nTotal:,,7\n,,\n";
        assertThat(refusal(text)).contains("f.csv, line 5", "totalsRow");
        assertThat(read(text, "totalsRow", true)).endsWith("'south'|'tue'|4");
        assertThat(read(text, "totalsRow", false)).endsWith("'Total:'|NULL|7");
        assertThat(read("firm,land,units\nShell,UK,3\nTotal,FR,4\n")).endsWith("'Total'|'FR'|4");
        assertThat(volume.with("part-0.csv", "k,v\na,1\nTotal,1\n").read("part-0.csv"))
                .endsWith("'Total'|1");
    }

    @Test
    void columnsMatchByNameAcrossFiles() {
        volume.with("d/1.csv", "id,price\n1,2\n")
                .with("d/2.csv", "Price;ID;note\n1.5;2;x\n")
                .with("d/3.csv", "")
                .with("d/4.csv", "id\n");
        assertThat(volume.read("d"))
                .containsExactly("id BIGINT, price DOUBLE, note VARCHAR", "1|2.0|NULL", "2|1.5|'x'");
    }

    @Test
    void filesOfOneScanMayEndTheirLinesDifferently() {
        String text = "Title\n\nv,w\n1,2\n3,4\n";
        volume.with("d/1.csv", text.replace("\n", "\r\n"))
                .with("d/2.csv", text)
                .with("d/3.csv", text.replace("\n", "\r"))
                .with("d/4.csv", "\uFEFF" + text.replace("\n", "\r\n"));
        assertThat(String.join(" ", volume.rows(volume.pin("d"), 1))).isEqualTo("1|2 3|4 1|2 3|4 1|2 3|4 1|2 3|4");
    }

    @Test
    void clashingNamesKeepTheirOwnValues() {
        volume.with("d/1.csv", "id,ID,id,id_1\n1,2,3,4\n").with("d/2.csv", "ID,id,file_index\n2,1,5\n");
        assertThat(volume.read("d"))
                .containsExactly(
                        "id BIGINT, ID_2 BIGINT, id_3 BIGINT, id_1 BIGINT, file_index BIGINT",
                        "1|2|3|4|NULL",
                        "1|2|NULL|NULL|5");
    }

    @Test
    void filesWithoutRowsGiveNone() {
        assertThat(read("a,b\n")).containsExactly("a VARCHAR, b VARCHAR");
        assertThat(refusal("")).contains("f.csv", "empty", "schema");
        assertThat(read("\n", "schema", "a INT")).containsExactly("a INTEGER");
    }

    @Test
    void otherEncodingsAreReadOnlyWhenNamed() {
        for (String encoding : List.of("windows-1252", "UTF-16", "UTF-16LE")) {
            volume.with("f.csv", "a,b\n1,x\n2,é€\n".getBytes(Charset.forName(encoding)));
            assertThat(volume.refusal("f.csv")).contains("f.csv, line", "encoding");
            assertThat(volume.read("f.csv", "encoding", encoding))
                    .containsExactly("a BIGINT, b VARCHAR", "1|'x'", "2|'é€'");
        }
        volume.with("late.csv", ("a\n" + "x\n".repeat(50_000) + "é\n").getBytes(Charset.forName("windows-1252")));
        assertThat(volume.refusal("late.csv")).contains("line 50002", "encoding");
    }
}
