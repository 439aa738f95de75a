package dev.dataflow.runner.source;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WatchedColumnsTest {
    @RegisterExtension
    final Inputs inputs = new Inputs();

    @Test
    void schemaAndFormatAreEnoughBeforeTheFolderExists() {
        Watch watch = new Watch(
                inputs, "in/later/*.csv", "schema", "id BIGINT, price DOUBLE, day DATE", "decimalSeparator", ",");
        assertThat(watch.rows()).isEmpty();
        inputs.with("in/later/a.csv", "PRICE;id\n1,5;1\n").with("in/later/b.txt", "x\n");
        assertThat(watch.rows()).containsExactly("1|1.5|NULL");
    }

    @Test
    void withNoFileItSaysWhatIsMissing() {
        assertThat(Inputs.refusal(() -> new Watch(inputs, "in", "schema", "id INT")))
                .contains("set format");
        assertThat(Inputs.refusal(() -> new Watch(inputs, "in/*.json"))).contains("set schema");
        assertThat(new Watch(inputs, "in/*.log").columns()).isEqualTo("line VARCHAR");
    }

    @Test
    void unfinishedFilesHaveNoSayInTheColumns() {
        inputs.with("in/a.csv", "id,name\n1,a\nx").with("in/b.csv", "id,na").with("in/c.csv.tmp", "z\n1\n");
        assertThat(new Watch(inputs, "in").columns()).isEqualTo("id BIGINT, name VARCHAR");
    }

    @ParameterizedTest
    @ValueSource(strings = {"007,1.5,true", "1.5,1.5,true", "1,0.12345678901234567890,true", "1,1.5,NO"})
    void aSampledTypeChangesNoLaterValue(String row) {
        inputs.with("in/a.csv", "id,x,ok\n1,2.5,false\n");
        Watch watch = new Watch(inputs, "in");
        assertThat(watch.rows()).containsExactly("1|2.5|false");
        inputs.append("in/a.csv", "2,3,TRUE\n" + row + "\n");
        assertThat(watch.refusal())
                .startsWith("BadData: in/a.csv, line 4: the value")
                .contains("schema");
    }

    @Test
    void anUnknownColumnFails() {
        inputs.with("csv/a.csv", "id\n1\n")
                .with("json/a.json", "{\"id\":1}\n")
                .copy("SELECT 1 AS id", "parquet/a.parquet");
        Watch csv = new Watch(inputs, "csv");
        Watch json = new Watch(inputs, "json");
        Watch parquet = new Watch(inputs, "parquet");
        inputs.with("csv/b.csv", "id,x\n1,2\n").copy("SELECT 1 AS id, 2 AS x", "parquet/b.parquet");
        assertThat(json.rows()).containsExactly("1");
        inputs.append("json/a.json", "{\"id\":2}\n{\"id\":3,\"x\":1}\n");
        assertThat(csv.refusal()).startsWith("BadData: csv/b.csv, line 1: the column x is not among");
        assertThat(parquet.refusal()).startsWith("BadData: parquet/b.parquet, as Parquet: the column x is not among");
        assertThat(json.refusal())
                .isEqualTo(
                        "BadData: json/a.json, line 3: the key 'x' is not among the stream's columns; add it to schema");
    }

    @Test
    void keysThatNothingWouldWriteAreLeftOut() {
        Watch watch = new Watch(inputs, "in", "format", "json", "schema", "id BIGINT, hour INT");
        inputs.with("in/day=x/hour=07/a.json", "{\"id\":1,\"other\":[{}]}\n{\"id\":2,\"hour\":9}\n");
        assertThat(watch.rows()).containsExactly("1|7", "2|9");
        inputs.with("in/b.json", "{\"ID\":1}\n");
        assertThat(watch.refusal()).contains("b.json, line 1: the key 'ID'", "letter case");
    }

    @Test
    void foldersGiveColumnsAndAreChecked() {
        inputs.with("in/day=2024-01-01/a.csv", "id\n1\n");
        Watch watch = new Watch(inputs, "in");
        inputs.with("in/day=2024-01-02/a.csv", "id\n2\n");
        assertThat(watch.columns()).isEqualTo("id BIGINT, day DATE");
        assertThat(watch.rows()).containsExactly("1|2024-01-01", "2|2024-01-02");
        inputs.with("in/day=soon/a.csv", "id\n3\n");
        assertThat(watch.refusal()).contains("day=soon/a.csv, in its path: the value 'soon'");
        inputs.delete("in/day=soon/a.csv").with("in/shop=1/a.csv", "id\n3\n");
        assertThat(watch.refusal()).contains("the key shop is not among");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"id":1,"id":2}          | has the key 'id' twice
            {"id":1.5}               | the value '1.5'
            {"id":1                  | this is not JSON
            [1]                      | this is not an object
            {"at":{"x":1,"y":2}}     | has no place for all
            {"at":{"x":0.5}}         | does not fit
            """)
    void jsonIsCheckedByTheTasks(String line, String fault) {
        Watch watch = new Watch(inputs, "in/*.json", "schema", "id BIGINT, \"at\" STRUCT(x INT)");
        inputs.with("in/a.json", "{\"id\":1,\"at\":{\"x\":2}}\n");
        assertThat(watch.rows()).containsExactly("1|{'x': 2}");
        inputs.append("in/a.json", "\n" + line + "\n");
        assertThat(watch.refusal()).startsWith("BadData: in/a.json, line 3: ").contains(fault);
    }

    @Test
    void anArrayIsCheckedToo() {
        inputs.with("in/a.json", "[{\"id\":1}]");
        Watch watch = new Watch(inputs, "in");
        assertThat(watch.rows()).containsExactly("1");
        inputs.with("in/b.json", "[\n{\"id\":2},\n{\"x\":1}\n]");
        assertThat(watch.refusal()).startsWith("BadData: in/b.json, line 3: the key 'x'");
    }

    @Test
    void badRowsKeepTheirLinesInLaterSpans() {
        Map<String, Object> badRows = Map.of("path", "bad", "max", 9);
        inputs.with("csv/a.csv", "id,s\n1,\"a\nb\"\n").with("json/a.json", "{\"id\":1}\n\n");
        Watch csv = new Watch(inputs, "csv", "badRows", badRows);
        Watch json = new Watch(inputs, "json", "badRows", badRows);
        assertThat(csv.rows()).hasSize(1);
        assertThat(json.rows()).hasSize(1);
        inputs.append("csv/a.csv", "x,c\n2,d\n").append("json/a.json", "{\"id\":2}\n{\"x\":1}\n");
        assertThat(csv.restart().rows()).containsExactly("2|'d'");
        assertThat(json.restart().rows()).containsExactly("2");
        assertThat(csv.badRows()).singleElement().asString().startsWith("'csv/a.csv'|4|'the value 'x'");
        assertThat(json.badRows()).singleElement().asString().startsWith("'json/a.json'|4|'the key 'x'");
    }

    @Test
    void parquetValuesMustFitTheFirstFilesTypes() {
        inputs.copy("SELECT 1 AS id, {'a': 1} AS s", "in/a.parquet");
        Watch watch = new Watch(inputs, "in");
        inputs.copy("SELECT 2::BIGINT AS ID", "in/b.parquet");
        assertThat(watch.rows()).containsExactly("1|{'a': 1}", "2|NULL");
        inputs.copy("SELECT 2.5::DOUBLE AS id", "in/c.parquet");
        assertThat(watch.refusal()).contains("c.parquet, row 1: the value '2.5'");
        inputs.copy("SELECT {'a': 1, 'b': 2} AS s", "in/d.parquet");
        assertThat(watch.refusal()).contains("d.parquet, row 1: the value");
    }
}
