package dev.dataflow.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Pipelines of up to 200 steps. Work that grew exponentially with their length would never end. */
class LongPipelinesTest {
    private static final String SOURCE = "- {name: s0, generate: {rows: 4}}\n";
    private static final String SUM = "- aggregate: count(*), sum(id)\n- take: 1\n";

    private Cli cli;

    @BeforeEach
    void setUp(@TempDir Path folder) {
        cli = new Cli(folder);
    }

    /** Takes steps in which {@code %1$d} is the number of the last repetition, and {@code %2$d} that of this one. */
    private static String repeated(int times, String steps) {
        return IntStream.range(0, times)
                .mapToObj(i -> steps.formatted(i, i + 1))
                .collect(joining());
    }

    @Test
    void aChainOfExtendsThatEachUseTheirColumnTwice() {
        // 196 doublings are a multiple of the order of 2 modulo 5.
        assertThat(cli.rows(SOURCE + "- extend: (id + id) % 5 AS id\n".repeat(196) + "- filter: id > 0\n" + SUM))
                .containsExactly("3,6");
    }

    @Test
    void aChainOfJoins() {
        assertThat(cli.rows(SOURCE + "- generate: {rows: 3}\n" + "- join: {with: s0, using: id}\n".repeat(196) + SUM))
                .containsExactly("3,3");
    }

    @Test
    void diamondsOfUnions() {
        assertThat(cli.rows(SOURCE + repeated(65, """
                - {name: even%1$d, filter: id %% 2 = 0}
                - {name: odd%1$d, from: s%1$d, filter: id %% 2 = 1}
                - {name: s%2$d, union: [even%1$d, odd%1$d]}
                """) + SUM)).containsExactly("4,6");
    }

    @Test
    void diamondsOfJoins() {
        assertThat(cli.rows(SOURCE + repeated(98, """
                - filter: id > 0
                - {name: s%2$d, join: {with: s%1$d, using: id}}
                """) + SUM)).containsExactly("3,6");
    }

    @Test
    void aWideUnion() {
        assertThat(cli.rows(SOURCE + repeated(196, "- {name: s%2$d, generate: {rows: 4}}\n") + "- union: [s0"
                        + repeated(196, ", s%2$d") + "]\n" + SUM))
                .containsExactly("788,1182");
    }
}
