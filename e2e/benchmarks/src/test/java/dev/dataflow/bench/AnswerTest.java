package dev.dataflow.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AnswerTest {
    @TempDir
    Path output;

    @Test
    void orderMattersOnlyWhereTheWorkloadSorts() throws IOException {
        String rising = "FROM range(3) t(n) ORDER BY n";
        assertThat(difference(false, rising, rising + " DESC")).isEmpty();
        assertThat(difference(true, rising, rising + " DESC")).contains("it has {'n': 2} in place of {'n': 0}");
    }

    @Test
    void sortedRowsRunAcrossFilesInNameOrder() throws IOException {
        assertThat(difference(true, "FROM range(4) t(n)", "FROM range(2) t(n)", "FROM range(2, 4) t(n)"))
                .isEmpty();
        assertThat(difference(true, "FROM range(4) t(n)", "FROM range(2, 4) t(n)", "FROM range(2) t(n)"))
                .isPresent();
    }

    @Test
    void aRepeatedRowOrAnotherColumnIsADifference() throws IOException {
        assertThat(difference(false, "SELECT 1 AS n", "SELECT 1 AS m")).contains("its columns are [m], not [n]");
        assertThat(difference(false, "SELECT 1 AS n", "SELECT 1 AS n FROM range(2)"))
                .contains("it has 2 rows, not 1");
    }

    @Test
    void decimalsAreExact() throws IOException {
        assertThat(difference(false, "SELECT 123456789012.01 AS n", "SELECT 123456789012.02 AS n"))
                .isPresent();
    }

    @Test
    void floatingPointMayDifferByRoundingAlone() throws IOException {
        String third = "SELECT 1 / 3 AS n";
        assertThat(difference(false, third, "SELECT 1 / 3 + 1e-12 AS n")).isEmpty();
        assertThat(difference(false, third, "SELECT 0.333333 AS n")).isEmpty();
        assertThat(difference(false, third, "SELECT 0.333333::DOUBLE AS n")).isPresent();
        assertThat(difference(false, third, "SELECT 0.3333 AS n")).isPresent();
        assertThat(difference(false, third, "SELECT NULL::DOUBLE AS n")).isPresent();
        assertThat(difference(false, third, "SELECT 'nan'::DOUBLE AS n")).isPresent();
    }

    private Optional<String> difference(boolean sorted, String expected, String... files) throws IOException {
        Workload workload = new Workload("test", List.of(), sorted, List.of(), JobTemplate.parse("{}"), expected, "");
        try (Duck duck = new Duck(output)) {
            for (int i = 0; i < files.length; i++) {
                duck.execute("COPY (" + files[i] + ") TO " + Duck.text(output.resolve("part-" + i + ".parquet")));
            }
            return new Answer(duck, workload).differenceFrom(output);
        }
    }
}
