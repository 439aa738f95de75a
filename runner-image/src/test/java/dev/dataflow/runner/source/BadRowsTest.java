package dev.dataflow.runner.source;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BadRowsTest {
    private static final Map<String, Object> ASIDE = Map.of("path", "bad", "max", 100);

    @RegisterExtension
    final Inputs volume = new Inputs();

    /** Each row's line and text, and the start of its reason. */
    private List<String> setAside(String path, Object... options) {
        BadRowSource bad = new BadRowSource((FileSource) volume.pin(path, options));
        return volume.rows(bad, bad.columns().subList(1, 4), new Share(0, 1)).stream()
                .map(row -> row.replaceFirst("; [^|]*'\\|", "'|"))
                .toList();
    }

    @Test
    void brokenCsvRowsKeepTheirTextAndDoNotSwayTypes() {
        volume.with("f.csv", """
                Report

                id;price;day
                1;2,5;2024-01-01
                x;y
                2;"3,5";2024-01-02
                3;"a
                b";z;extra
                4;"5" disk";z
                5.5;cheap;soon
                6;café;never
                7;1;2024-01-03
                8;"cut""".getBytes(ISO_8859_1));
        Object[] options = {"badRows", ASIDE, "schema", "id INT"};

        assertThat(volume.read("f.csv", options))
                .containsExactly(
                        "id INTEGER, price DOUBLE, day DATE",
                        "1|2.5|2024-01-01",
                        "2|3.5|2024-01-02",
                        "7|1.0|2024-01-03");
        assertThat(setAside("f.csv", options))
                .containsExactly(
                        "5|'the row has 2 fields, but the table has 3'|'x;y'",
                        "7|'the row has 4 fields, but the table has 3'|'3;\"a\nb\";z;extra'",
                        "9|'text follows a closing quote'|'4;\"5\" disk\";z'",
                        "10|'the value '5.5' of the column id does not fit INTEGER'|'5.5;cheap;soon'",
                        "11|'the text is not UTF-8'|'6;caf\\xE9;never'",
                        "13|'a quote opens and is never closed'|'8;\"cut'");
    }

    @Test
    void theSameRowsAreLeftOutWhicheverColumnsAreWanted() {
        Source source = volume.with("f.csv", "a,b\n1,1\n2,x\n3\n").pin("f.csv", "badRows", ASIDE, "schema", "b INT");

        assertThat(volume.rows(source, source.columns().subList(0, 1), new Share(0, 1)))
                .containsExactly("1");
        assertThat(volume.rows(source, List.of(), new Share(0, 1))).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"2,\"x\n3,y\n", "2,\"x\n3,\"y\"\n", "2,\"he said \"no\" and\n3,left\"\n"})
    void aRowWhoseEndIsUncertainStillFails(String rows) {
        assertThat(volume.with("f.csv", "a,b\n0\n1,x\n" + rows).refusal("f.csv", "badRows", ASIDE))
                .contains("f.csv, line 4", "end is uncertain");
    }

    @Test
    void anEscapedQuoteDoesNotPassForTheEndOfABrokenRow() {
        assertThat(volume.with("f.csv", "a,b\n1,x\n2,\"x\"y\\\"\n3,z\"\n")
                        .refusal("f.csv", "badRows", ASIDE, "escape", "\\"))
                .contains("f.csv, line 3", "end is uncertain");
    }

    @Test
    void aBrokenFirstRowDoesNotSetTheWidth() {
        assertThat(volume.with("f.csv", "1\n2,x\n3,y\n").read("f.csv", "badRows", ASIDE, "header", false))
                .containsExactly("column0 BIGINT, column1 VARCHAR", "2|'x'", "3|'y'");
    }

    @Test
    void aDoubtNamesItsLineThoughRowsAboveAreLeftOut() {
        assertThat(volume.with("f.csv", "a,b\n0\n1,01/02/2024\n").refusal("f.csv", "badRows", ASIDE))
                .contains("line 3", "dateFormat");
    }

    @Test
    void brokenJsonLinesAddNeitherKeysNorTypes() {
        String deep = "{\"d\":" + "[".repeat(2000) + "]".repeat(2000) + "}";
        volume.with("f.json", """
                {"id":1,"v":
                 {"id":2,"v":1,"u":{"tags":[1]}}

                [INFO] done
                7
                {"id":"x","v":"text","other":1}
                {"id":3,"v":"a","v":"b"}
                {"id":4,"v":"a","u":{"tags":"x"}}
                {"id":5,"v":"a","u":{"more":1}}
                {"id":6,"v":"a","u":{"tags":[1.5]}}
                {"v":2,"u":{}}
                """ + deep);
        Object[] options = {"badRows", ASIDE, "schema", "ID INT, u STRUCT(tags INT[])"};

        assertThat(volume.read("f.json", options))
                .containsExactly(
                        "id INTEGER, v BIGINT, u STRUCT(\"tags\" INTEGER[])",
                        "2|1|{'tags': [1]}",
                        "NULL|2|{'tags': NULL}");
        assertThat(setAside("f.json", options))
                .zipSatisfy(
                        List.of(
                                "1|'this is not JSON'|'{\"id\":1,\"v\":'",
                                "4|'this is not JSON'|'[INFO] done'",
                                "5|'this is not an object'|'7'",
                                "6|'the value 'x' of the column id",
                                "7|'an object has the key 'v' twice'",
                                "8|'STRUCT(\"tags\" INTEGER[]) has no place",
                                "9|'STRUCT(\"tags\" INTEGER[]) has no place",
                                "10|'the value '{'tags': [1.5]}' of the column u",
                                "12|'objects and arrays are nested"),
                        (row, start) -> assertThat(row).startsWith(start));
    }

    @Test
    void undecodableLinesOfTextAreSetAside() {
        volume.with("f.txt", "a\rb\r\n\né\nc".getBytes(ISO_8859_1));

        assertThat(volume.read("f.txt", "badRows", ASIDE)).containsExactly("line VARCHAR", "'a\rb'", "''", "'c'");
        assertThat(setAside("f.txt", "badRows", ASIDE)).containsExactly("3|'the text is not UTF-8'|'\\xE9'");
    }

    @Test
    void filesWithoutRowsOfTextAreRefused() {
        for (String text :
                List.of("[{\"a\":1}]", "[\n{\"a\":1},\n{\"a\"", "{\n\"a\": x\n}", "{\"a\":[\n{\"b\":1}\n]}")) {
            assertThat(volume.with("f.json", text).refusal("f.json", "badRows", ASIDE))
                    .contains("one JSON object a line");
        }
        assertThat(volume.copy("SELECT 1", "f.parquet").refusal("f.parquet", "badRows", ASIDE))
                .contains("badRows does not apply");
    }
}
