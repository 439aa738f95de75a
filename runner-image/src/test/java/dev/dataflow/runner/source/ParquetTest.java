package dev.dataflow.runner.source;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParquetTest {
    @RegisterExtension
    final Inputs volume = new Inputs();

    private Inputs withTwo(String first, String second) {
        return volume.copy("SELECT " + first, "d/1.parquet").copy("SELECT " + second, "d/2.parquet");
    }

    @Test
    void columnsMatchByName() {
        assertThat(withTwo("1 AS a, 'x' AS b", "true AS c, 2 AS A").read("d"))
                .containsExactly("a INTEGER, b VARCHAR, c BOOLEAN", "1|'x'|NULL", "2|NULL|true");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            1               | 3000000000          | BIGINT | 1 3000000000
            -1::BIGINT      | 1::UBIGINT          | DECIMAL(20,0) | -1 1
            1               | 1.25                | DECIMAL(12,2) | 1.00 1.25
            16777217        | 0.5::FLOAT          | DOUBLE | 16777217.0 0.5
            DATE '2024-01-02' | TIMESTAMP '2024-01-02 03:04:05' | TIMESTAMP | 2024-01-02 00:00:00 2024-01-02 03:04:05
            [{x: 1}]        | [{y: 'b', x: 2::BIGINT}] | STRUCT("x" BIGINT, "y" VARCHAR)[] | [{'x': 1, 'y': NULL}] [{'x': 2, 'y': b}]
            """)
    void typesWidenWithoutLoss(String first, String second, String type, String values) {
        assertThat(String.join(" ", withTwo(first + " AS v", second + " AS v").read("d")))
                .isEqualTo("v " + type + " " + values);
    }

    @Test
    void otherTypesNeedASchemaThatHoldsEveryValue() {
        withTwo("9007199254740993 AS v", "1.5::DOUBLE AS v");
        assertThat(volume.refusal("d")).contains("d/2.parquet", "column v", "DOUBLE", "BIGINT", "schema");
        assertThat(volume.refusal("d", "schema", "v DOUBLE")).contains("d/1.parquet, row 1", "9007199254740993");
        assertThat(volume.refusal("d", "schema", "v BIGINT")).contains("d/2.parquet, row 1", "1.5");
        assertThat(volume.read("d", "schema", "v DECIMAL(20,1)")).endsWith("9007199254740993.0", "1.5");
    }

    @Test
    void aDamagedFileIsNamed() {
        assertThat(withTwo("1 AS a", "2 AS a")
                        .with("d/3.parquet", "a,b\n1,2\n3,4\n5,6\n")
                        .refusal("d"))
                .contains("BadData", "d/3.parquet", "format");
    }

    @Test
    void aFileWithoutRowsKeepsItsColumns() {
        assertThat(volume.copy("SELECT 1 AS a LIMIT 0", "f.parquet").read("f.parquet"))
                .containsExactly("a INTEGER");
    }
}
