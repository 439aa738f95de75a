package dev.dataflow.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.model.failure.FailureCode;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ManualTest {
    @ParameterizedTest
    @EnumSource
    void everyReasonForAFailureHasItsRow(FailureCode code) throws IOException {
        assertThat(Files.readAllLines(Cli.ROOT.resolve("docs/troubleshooting.md")))
                .anyMatch(line -> line.matches("\\|[^|]*`" + code.reason() + "`.*"));
    }
}
