package dev.dataflow.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PastedJobTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            '  pipeline:' | '\tpipeline:'       | line 5 | indent with spaces
            'apiVersion: ' | 'apiVersion:\u00a0' | line 2 | no-break spaces
            DataflowJob   | dataflowjob         | line 1 | kind: DataflowJob
            """)
    void aDamagedJobIsRefusedWithItsLineAndCause(
            String clean, String damaged, String line, String cause, @TempDir Path folder) throws IOException {
        Path job = new Cli(folder).job("- generate: {rows: 1}\n- take: 1");
        Files.writeString(job, Files.readString(job).replace(clean, damaged));

        assertThat(Cli.execute("validate", job.toString()).err()).contains("job.yaml, " + line, cause);
    }
}
