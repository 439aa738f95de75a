package dev.dataflow.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.task.Attempt;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The command line. */
@Command(
        name = "dataflow",
        description = "Runs and inspects DataflowJob files.",
        subcommands = {RunCommand.class, ValidateCommand.class, ExplainCommand.class},
        mixinStandardHelpOptions = true,
        scope = ScopeType.INHERIT,
        versionProvider = Main.class,
        exitCodeListHeading = "%nExit status:%n",
        exitCodeList = {"0:done", "1:the job failed", "2:the job or the call is invalid"})
public final class Main implements CommandLine.IVersionProvider {
    private static final int FAILED = 1;
    private static final int INVALID = 2;

    public static void main(String[] args) throws InterruptedException, ExecutionException {
        Database.preload();
        PrintWriter out = new PrintWriter(new FileOutputStream(FileDescriptor.out), false, UTF_8);
        PrintWriter err = new PrintWriter(System.err, true, UTF_8);
        AtomicBoolean signalled = new AtomicBoolean();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> signalled.set(true)));
        FutureTask<Integer> status = new FutureTask<>(() -> {
            int code = execute(out, err, args);
            if (code == 0 && signalled.get()) {
                // A signal is how a stream is meant to end, but the JVM would exit with the signal's status.
                Runtime.getRuntime().halt(0);
            }
            return code;
        });
        new Thread(null, status, "command", Attempt.STACK_BYTES).start();
        System.exit(status.get());
    }

    /** Runs a command, and gives its exit status. */
    public static int execute(PrintWriter out, PrintWriter err, String... args) {
        int status = new CommandLine(new Main())
                .setOut(out)
                .setErr(err)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setExecutionExceptionHandler((error, command, parsed) -> {
                    if (!(error instanceof DataflowException known)) {
                        throw error;
                    }
                    err.println("error: " + Terminal.printable(known.failure().message()));
                    FailureCode code = known.failure().code();
                    return code == FailureCode.INVALID_JOB || code == FailureCode.INVALID_SQL ? INVALID : FAILED;
                })
                .execute(args);
        if (out.checkError()) {
            err.println("error: the output could not be written");
            status = FAILED;
        }
        err.flush();
        return status;
    }

    @Override
    public String[] getVersion() {
        return new String[] {"dataflow " + Main.class.getPackage().getImplementationVersion()};
    }
}
