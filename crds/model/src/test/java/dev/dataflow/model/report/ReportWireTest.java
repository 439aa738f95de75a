package dev.dataflow.model.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.model.failure.Failure;
import dev.dataflow.model.failure.FailureCode;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReportWireTest {
    private static final Report LONG = new Report.Published(
            1, 2, 0, List.of(new Result("top", List.of("text"), List.of(List.of("é😀\n".repeat(3000))), null)));

    @Test
    void aShortReportIsTheTerminationMessage() {
        ReportWire wire = ReportWire.of(new Report.Committed(3, 4));

        assertThat(wire.lines()).isEmpty();
        assertThat(ReportWire.read(wire.message(), null)).isEqualTo(new Report.Committed(3, 4));
    }

    @Test
    void aLongReportComesBackFromAmongOtherLinesOfTheLog() {
        ReportWire wire = ReportWire.of(LONG);
        String log = "starting\n" + String.join("\nnoise\n", wire.lines()) + "\n";

        assertThat(wire.lines()).hasSizeGreaterThan(1).allMatch(line -> line.length() < 4096);
        assertThat(ReportWire.read(wire.message(), () -> log)).isEqualTo(LONG);
    }

    @Test
    void aLogThatLostALineIsRefused() {
        ReportWire wire = ReportWire.of(LONG);
        String log = String.join("\n", wire.lines().subList(0, wire.lines().size() - 1));

        assertThatThrownBy(() -> ReportWire.read(wire.message(), () -> log)).hasMessageContaining("not whole");
    }

    @Test
    void aReportPastTheLimitIsRefused() {
        List<List<String>> rows = List.of(List.of("x".repeat(ReportWire.MAX_BYTES)));
        ReportWire wire =
                ReportWire.of(new Report.Published(0, 0, 0, List.of(new Result("top", List.of("x"), rows, null))));

        assertThatThrownBy(() -> ReportWire.read(wire.message(), () -> String.join("\n", wire.lines())))
                .hasMessageContaining("longer than");
    }

    @Test
    void aFailureIsBoundedAndKeepsItsStartAndItsEnd() {
        Failure failure = Failure.of(FailureCode.BAD_DATA, "a.csv: " + "😀".repeat(100_000) + "; set schema");

        assertThat(failure.message())
                .startsWith("a.csv: ")
                .endsWith("; set schema")
                .hasSizeLessThan(2100);
    }
}
