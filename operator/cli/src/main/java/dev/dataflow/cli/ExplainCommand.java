package dev.dataflow.cli;

import dev.dataflow.core.explain.ExplainFormat;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code dataflow explain}. */
@Command(name = "explain", description = "Shows every layer of a job's plan, for its inputs as they are now.")
final class ExplainCommand implements Runnable {
    @Spec
    private CommandSpec command;

    @Mixin
    private JobOptions options;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FORMAT",
            description = "text (default), json, dot or mermaid.")
    private ExplainFormat format = ExplainFormat.TEXT;

    @Override
    public void run() {
        command.commandLine().getOut().print(format.render(options.compile()));
    }
}
