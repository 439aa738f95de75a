package dev.dataflow.cli;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.FailureCode;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code dataflow validate}. */
@Command(name = "validate", description = "Checks a job file, and binds its SQL if the inputs are at hand.")
final class ValidateCommand implements Runnable {
    @Spec
    private CommandSpec command;

    @Mixin
    private JobOptions options;

    @Override
    public void run() {
        try {
            options.compile();
            command.commandLine().getOut().println(options.file() + " is valid");
        } catch (DataflowException e) {
            // A job for the cluster reads files that are not here, and is no worse for it.
            if (e.failure().code() != FailureCode.INPUT_NOT_FOUND) {
                throw e;
            }
            command.commandLine()
                    .getErr()
                    .println("warning: " + Terminal.printable(e.failure().message()));
            command.commandLine()
                    .getOut()
                    .println(options.file()
                            + " is well formed; without its inputs, its columns and types were not checked");
        }
    }
}
