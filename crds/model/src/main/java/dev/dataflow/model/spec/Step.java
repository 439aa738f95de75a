package dev.dataflow.model.spec;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One step of a pipeline: one operation, and where and how it runs. */
@ValidationRule(
        value = "[has(self.read), has(self.generate), has(self.map), has(self.extend), has(self.flatMap),"
                + " has(self.filter), has(self.union), has(self.keyBy), has(self.rebalance), has(self.aggregate),"
                + " has(self.assert), has(self.window), has(self.distinct), has(self.join), has(self.sql),"
                + " has(self.sort), has(self.limit), has(self.write), has(self.take)].exists_one(set, set)",
        message =
                "a step has exactly one operation: read, generate, map, extend, flatMap, filter, assert, union, keyBy,"
                        + " rebalance, window, aggregate, distinct, join, sort, limit, sql, write or take")
@ValidationRule(
        value = "!has(self.from) || !(has(self.read) || has(self.generate) || has(self.union))",
        message = "read, generate and union take no 'from'")
public record Step(
        @Size(max = Limits.NAME_LENGTH)
        @Pattern("^[A-Za-z_][A-Za-z0-9_-]*$")
        @JsonPropertyDescription("The name by which other steps and messages refer to this one: letters, digits,"
                + " _ and -. Unset: the operation and the step's position, such as filter-2.")
        @Nullable
        String name,

        @Size(min = 1, max = Limits.NAME_LENGTH)
        @JsonPropertyDescription("The name of the step that this one reads. Unset: the step above.")
        @Nullable
        String from,

        @Min(1)
        @Max(Limits.PARALLELISM)
        @JsonPropertyDescription("The number of tasks that run this step. On union, keyBy and rebalance, it is"
                + " passed on to the next step. Unset: the job's.")
        @Nullable
        Integer parallelism,

        @JsonPropertyDescription("The resources of the pods that run this step. Unset: runner.resources.") @Nullable
        Resources resources,

        @JsonPropertyDescription("false starts a new stage at this step. Unset: the job's 'chaining'.") @Nullable
        Boolean chain,

        @Pattern(Window.DURATION)
        @JsonPropertyDescription(
                "For how long, such as 30m or 7d, other runs and jobs on this volume reuse the step's rows while its inputs are unchanged. Unset: they compute them anew.")
        @Nullable
        String cache,

        @JsonPropertyDescription("Reads files.") @Nullable Read read,

        @JsonPropertyDescription("Makes rows with one BIGINT column, id, counted from 0.") @Nullable
        Generate generate,

        @Size(min = 1, max = Limits.SQL_LENGTH)
        @JsonPropertyDescription("A select list that gives the output's columns, such as 'id, price * 2 AS twice'.")
        @Nullable
        String map,

        @Size(min = 1, max = Limits.SQL_LENGTH)
        @JsonPropertyDescription("A select list of columns to add or replace; the others are kept.")
        @Nullable
        String extend,

        @Size(min = 1, max = Limits.SQL_LENGTH)
        @JsonPropertyDescription("A select list with unnest, which gives any number of rows for each row.")
        @Nullable
        String flatMap,

        @Size(min = 1, max = Limits.SQL_LENGTH)
        @JsonPropertyDescription("A predicate; the rows for which it is true are kept.")
        @Nullable
        String filter,

        @JsonProperty("assert")
        @Size(min = 1, max = Limits.SQL_LENGTH)
        @JsonPropertyDescription(
                "A predicate that must be true for every row. Otherwise the job fails, and shows the row.")
        @Nullable
        String assertion,

        @Size(min = 1, max = Limits.STEPS)
        @JsonPropertyDescription("The names of steps whose rows are put together. Their columns are matched by"
                + " name and must agree.")
        @Nullable
        List<String> union,

        @Size(min = 1, max = Limits.SQL_LENGTH)
        @JsonPropertyDescription(
                "A list of expressions: the groups of the aggregate, window or distinct right after this step."
                        + " Before any other step, it only brings rows with equal keys to the same task.")
        @Nullable
        String keyBy,

        @JsonPropertyDescription("Spreads the rows evenly over the next step's tasks. Its value is {}.") @Nullable
        Rebalance rebalance,

        @JsonPropertyDescription(
                "Groups the aggregate right after it by time too, and adds window_start and window_end after the keys.")
        @Nullable
        Window window,

        @Size(min = 1, max = Limits.SQL_LENGTH)
        @JsonPropertyDescription("A select list of aggregates. The keys of the keyBy above come first in the"
                + " output; with no keyBy, there is one row.")
        @Nullable
        String aggregate,

        @JsonPropertyDescription("Drops duplicates: whole rows, or after a keyBy all but one row of each key.")
        @Nullable
        Distinct distinct,

        @JsonPropertyDescription(
                "Joins the step's input with another step. A column name that would come out twice is an error.")
        @Nullable
        Join join,

        @Size(min = 1, max = Limits.SQL_LENGTH)
        @JsonPropertyDescription("An ORDER BY list, over all rows. The order is kept by map, extend, flatMap,"
                + " filter, limit and take, and across the files of write in name order.")
        @Nullable
        String sort,

        @Min(0) @JsonPropertyDescription("Keeps this many rows: the first, after a sort.") @Nullable
        Long limit,

        @Size(min = 1, max = Limits.SQL_LENGTH)
        @JsonPropertyDescription("One SELECT. Its tables are the names of steps; the step above is also 'input'.")
        @Nullable
        String sql,

        @JsonPropertyDescription("Writes a folder of part files, which appears whole or not at all.") @Nullable
        Write write,

        @Min(0)
        @Max(Limits.TAKE_ROWS)
        @JsonPropertyDescription("Shows this many rows, up to 100, in status.results or the CLI's output.")
        @Nullable
        Integer take) {

    /** Whether it is a source whose rows come over time, which makes its job a stream. */
    public boolean unbounded() {
        return (read != null && read.watch() != null) || (generate != null && generate.rowsPerSecond() != null);
    }

    /** The value of a {@code generate} step. */
    @ValidationRule(
            value = "has(self.rows) || has(self.rowsPerSecond)",
            message = "generate needs rows or rowsPerSecond")
    public record Generate(
            @Min(0) @Max(1e15) @JsonPropertyDescription("The number of rows. Unset: there is no end to them.") @Nullable
            Long rows,

            @Min(1)
            @Max(1_000_000_000)
            @JsonPropertyDescription("Makes a stream, which gives rows at this rate. Unset: all at once.")
            @Nullable
            Integer rowsPerSecond,

            @Size(min = 1, max = Limits.SQL_LENGTH)
            @JsonPropertyDescription(
                    "An expression that gives each row's timestamp. The latest so far, less maxDelay, is a stream's watermark. Unset: it has none, and so no windows.")
            @Nullable
            String eventTime,

            @Pattern(Window.DELAY)
            @JsonPropertyDescription(
                    "How far a row's eventTime may be behind the latest so far, and still be in time. Unset: 0s.")
            @Nullable
            String maxDelay,

            @Pattern(Window.DURATION)
            @JsonPropertyDescription(
                    "After this long without input, the source no longer holds back the watermark of other sources. Unset: it always does.")
            @Nullable
            String idleTimeout,

            @Size(min = 1, max = Limits.PATH_LENGTH)
            @JsonPropertyDescription(
                    "The folder for a stream's rows that come after their window was written, as Parquet. Unset: late-rows/ and the job's name.")
            @Nullable
            String lateRows)
            implements Timed {}

    /** The value of a {@code distinct} step. */
    public record Distinct(
            @Size(min = 1, max = Limits.SQL_LENGTH)
            @JsonPropertyDescription(
                    "An ORDER BY list; the first row of each key is kept. Unset: the first after a sort, or else any.")
            @Nullable
            String firstBy,

            @Pattern(Window.DURATION)
            @JsonPropertyDescription(
                    "Drops a row only if another like it has an eventTime less than this apart, such as 10m. A stream needs it. Unset: however far apart.")
            @Nullable
            String within) {}

    /** The value of a {@code rebalance} step. */
    public record Rebalance() {}
}
