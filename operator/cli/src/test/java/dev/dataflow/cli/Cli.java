package dev.dataflow.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.runner.duckdb.Budget;
import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.task.Attempt;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;

/** The command line, in this process, on one folder. */
record Cli(Path folder) {
    static final Path ROOT = Path.of(System.getProperty("project.root"));

    record Outcome(int status, String out, String err) {
        List<String> lines() {
            assertThat(status).as(err).isZero();
            return out.lines().toList();
        }
    }

    static Outcome execute(String... args) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        FutureTask<Integer> status =
                new FutureTask<>(() -> Main.execute(new PrintWriter(out), new PrintWriter(err), args));
        new Thread(null, status, "command", Attempt.STACK_BYTES).start();
        try {
            return new Outcome(status.get(), out.toString(), err.toString());
        } catch (InterruptedException | ExecutionException e) {
            throw new AssertionError(e);
        }
    }

    Path write(String name, String text) {
        try {
            Files.createDirectories(folder.resolve(name).getParent());
            return Files.writeString(folder.resolve(name), text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Takes the steps as a YAML list, which other fields of the spec may follow. */
    Path job(String steps) {
        return write(
                "job.yaml",
                "apiVersion: dataflow.dev/v1alpha1\nkind: DataflowJob\nmetadata: {name: test}\nspec:\n  pipeline:\n"
                        + steps.indent(2));
    }

    Outcome call(String command, String steps, String... flags) {
        return execute(Stream.concat(Stream.of(command, job(steps).toString()), Stream.of(flags))
                .toArray(String[]::new));
    }

    /** The taken rows as CSV without the header, which must be the same in one task and in several. */
    List<String> rows(String steps) {
        List<String> whole = call("run", steps, "-o", "csv").lines();
        assertThat(call("run", steps, "-o", "csv", "--parallelism", "3").lines())
                .isEqualTo(whole);
        return whole.subList(1, whole.size());
    }

    /** Every file but the job's own. */
    List<String> files() {
        try (Stream<Path> paths = Files.walk(folder)) {
            return paths.map(path -> folder.relativize(path).toString())
                    .filter(name -> !name.isEmpty() && !name.equals("job.yaml"))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Runs SQL in one process, with {@code $DIR} for the folder. */
    List<String> duckDb(String sql) {
        try (Database database = new Database(Budget.share(1), "UTC")) {
            return database.strings(sql.replace("$DIR", folder.toString()));
        }
    }
}
