package dev.dataflow.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.stream.Stream;

/** The dataflow command, in this process. */
final class CommandLine {
    private CommandLine() {}

    /** Gives the output of a call that must succeed. */
    static String dataflow(Object... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = dev.dataflow.cli.Main.execute(
                new PrintWriter(out),
                new PrintWriter(err),
                Stream.of(arguments).map(String::valueOf).toArray(String[]::new));
        assertThat(status).as(err.toString()).isZero();
        return out.toString();
    }
}
