package dev.dataflow.cli;

import dev.dataflow.cli.jobfile.JobFile;
import dev.dataflow.cli.local.LocalRun;
import dev.dataflow.core.check.PipelineCheck;
import dev.dataflow.core.schedule.Job;
import dev.dataflow.core.schedule.Ledger;
import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.Failure;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.report.Result;
import dev.dataflow.model.report.StreamProgress;
import dev.dataflow.model.spec.JobSpec;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code dataflow run}. */
@Command(
        name = "run",
        description = "Runs a job on this machine, with the compiler, scheduler and runner of the cluster.")
final class RunCommand implements Callable<Integer> {
    @Spec
    private CommandSpec command;

    @Mixin
    private JobOptions options;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FORMAT",
            description = "How taken rows are printed: table (default), json or csv.")
    private ResultFormat format = ResultFormat.TABLE;

    @Override
    public Integer call() throws InterruptedException {
        JobFile.Content content = JobFile.read(options.file());
        Job job = options.job(content, format == ResultFormat.JSON);
        PipelineCheck.check(job.spec());
        PrintWriter err = command.commandLine().getErr();
        Ledger ledger;
        try (LocalRun run = new LocalRun(job, options.paths(), err)) {
            ledger = run.run(content.rerun(), new Progress(err, Terminal.isOnStderr()));
        }
        Ledger.Ending ending = ledger.ending();
        if (ending == null) {
            err.println(stopped(ledger.stream().progress(), job.spec()));
            return 0;
        }
        if (ending.failure() != null) {
            throw new DataflowException(ending.failure());
        }
        if (ending.badRows() > 0) {
            err.println("rows set aside under badRows: " + ending.badRows());
        }
        format.print(ending.results(), command.commandLine().getOut());
        for (Result result : ending.results()) {
            if (result.omittedRows() != null) {
                throw new DataflowException(Failure.of(
                                FailureCode.OUTPUT_REFUSED,
                                result.omittedRows() + " of its rows are too large to print; use a write step for them")
                        .inStep(result.name()));
            }
        }
        return 0;
    }

    private static String stopped(@Nullable StreamProgress last, JobSpec spec) {
        return (last == null ? "Stopped before a checkpoint" : "Stopped at checkpoint " + last.checkpoint())
                + (spec.checkpointPath() == null
                        ? "; without checkpoint.path, a next run starts over"
                        : "; a next run goes on from " + Terminal.printable(spec.checkpointPath()));
    }
}
