package dev.dataflow.runner.source;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class JsonTest {
    @RegisterExtension
    final Inputs volume = new Inputs();

    private List<String> read(String text, Object... options) {
        return volume.with("f.json", text).read("f.json", options);
    }

    private String refusal(String text, Object... options) {
        return volume.with("f.json", text).refusal("f.json", options);
    }

    @Test
    void linesArraysAndIndentedObjectsAreAlike() {
        for (String text : List.of(
                "\uFEFF{\"a\":1}\r\n\r\n {}",
                "{\"a\":1}\r{}\r",
                "\uFEFF [{\"a\":1},\n{\"a\":null}]\n",
                "{\n \"a\": 1\n}\n{\n}\n")) {
            assertThat(read(text)).as(text).containsExactly("a BIGINT", "1", "NULL");
        }
    }

    @Test
    void aLateKeyAndALateTypeAreSeen() {
        assertThat(read("{\"b\":1,\"c\":1}\n".repeat(30_000) + "{\"a\":\"007\",\"b\":1.5,\"c\":\"x\"}"))
                .startsWith("b DOUBLE, c VARCHAR, a VARCHAR", "1.0|'1'|NULL")
                .endsWith("1.5|'x'|'007'");
    }

    @Test
    void numbersKeepAllDigits() {
        assertThat(read("""
                        {"id":12345678901234567890123,"x":0.1234567890123456789,"s":"\\"0.1234567890123456789","l":[0.5,9007199254740993],"e":1e400}
                        """))
                .containsExactly(
                        "id DECIMAL(38,0), x DECIMAL(38,19), s VARCHAR, l DECIMAL(38,1)[], e VARCHAR",
                        "12345678901234567890123|0.1234567890123456789|'\"0.1234567890123456789'|[0.5, 9007199254740993.0]|'1e400'");
    }

    @Test
    void nestedValuesAreTypedOrStayJson() {
        assertThat(read("""
                        {"u":{"id":1,"tags":[{"on":"2024-01-02"}]},"m":"x","k":{"a":1,"A":2},"n":[[1],[]]}
                        {"u":{"tags":[],"ok":true},"m":[1],"k":null,"n":[[1.5]]}
                        """))
                .containsExactly(
                        "u STRUCT(\"id\" BIGINT, \"tags\" STRUCT(\"on\" DATE)[], \"ok\" BOOLEAN), m JSON, k JSON, n DOUBLE[][]",
                        "{'id': 1, 'tags': [{'on': 2024-01-02}], 'ok': NULL}|\"x\"|{\"a\":1,\"A\":2}|[[1.0], []]",
                        "{'id': NULL, 'tags': [], 'ok': true}|[1]|NULL|[[1.5]]");
    }

    @Test
    void anyKeyIsAColumn() {
        assertThat(read("{\"a\":1,\"A\":2,\"a/~b\":3,\"\":4,\"*\":5,\"json\":6}"))
                .containsExactly("a BIGINT, A_1 BIGINT, a/~b BIGINT, _1 BIGINT, * BIGINT, json BIGINT", "1|2|3|4|5|6");
    }

    @Test
    void whatCannotBeRowsIsNamedByItsLine() {
        assertThat(refusal("{\"a\":1}\n\n{\"a\":x}\n{\"a\":3}\n")).contains("BadData", "f.json, line 3", "not JSON");
        assertThat(refusal("{\"a\":1}\n{\"a\":2} {\"a\":3}\n")).contains("line 2", "one object a line");
        assertThat(refusal("[{\"a\":1},\n{\"a\":2},")).contains("line 2", "not JSON");
        assertThat(refusal("[{\"a\":1},\n{\"a\":2},]")).contains("line 2", "not JSON");
        assertThat(refusal("[{\"a\":1},\n\n7]")).contains("line 3", "7 is not an object");
        assertThat(refusal("{\"a\":1}\nnull\n")).contains("line 2", "not an object");
        assertThat(refusal("{\"a\":1}\n{\"a\":1,\"a\":2}")).contains("line 2", "'a' twice");
        assertThat(refusal("{\"a\":[{\"c\":0,\"b\":1,\"b\":2}]}")).contains("line 1", "'b' twice");
    }

    @Test
    void nestingBeyondTheLimitIsNamedByItsLine() {
        IntFunction<String> nested =
                levels -> "{}\n{\"a\":" + "[".repeat(levels - 2) + "1" + "]".repeat(levels - 2) + "}";
        assertThat(read(nested.apply(128))).hasSize(3);
        for (int levels : List.of(129, 2000, 200_000)) {
            assertThat(refusal(nested.apply(levels))).contains("f.json, line 2", "nested over 128 deep");
        }
    }

    @Test
    void declaredTypesDropNothing() {
        String text = "{\"a\":\"1\",\"u\":{\"x\":1}}\n\n{\"a\":1.5,\"u\":{\"x\":2.5,\"y\":1}}";
        assertThat(read(text, "schema", "a DOUBLE, u MAP(VARCHAR, VARCHAR), z INT"))
                .containsExactly(
                        "a DOUBLE, u MAP(VARCHAR, VARCHAR), z INTEGER", "1.0|{x=1}|NULL", "1.5|{x=2.5, y=1}|NULL");
        assertThat(refusal(text, "schema", "a BIGINT")).contains("line 3", "column a", "1.5");
        assertThat(refusal(text, "schema", "u STRUCT(x INT, y INT)")).contains("line 3", "column u", "2.5");
        assertThat(refusal(text, "schema", "u STRUCT(x DOUBLE)")).contains("column u", "every key");
    }

    @Test
    void filesWithoutRowsGiveNone() {
        assertThat(read("")).containsExactly("");
        assertThat(read("[]", "schema", "a INT")).containsExactly("a INTEGER");
    }
}
