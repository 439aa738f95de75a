package dev.dataflow.model.spec;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.dataflow.model.Json;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The value of a {@code read} step. */
public record Read(
        @Required
        @Size(min = 1, max = Limits.PATH_LENGTH)
        @JsonPropertyDescription("A file, a folder (read recursively) or a glob. A relative path starts at the"
                + " root of the shared volume; an absolute one is in one of runner.volumeMounts. Names that"
                + " start with . or _ are skipped.")
        String path,

        @JsonPropertyDescription("The files' format. Unset: from their extension.") @Nullable
        Format format,

        @Size(min = 1, max = Limits.SQL_LENGTH)
        @JsonPropertyDescription("Column types, such as \"id BIGINT, name VARCHAR\". Other columns are kept. A value"
                + " that does not fit its type fails the job. Unset: types are inferred from all rows.")
        @Nullable
        String schema,

        @JsonPropertyDescription(
                "Whether a path that matches no file gives no rows; needs schema. Unset: it fails" + " the job.")
        @Nullable
        Boolean allowEmpty,

        @JsonPropertyDescription("CSV: whether the first row names the columns. Unset: it does, and one that looks"
                + " like data fails the job.")
        @Nullable
        Boolean header,

        @Size(min = 1, max = 4)
        @JsonPropertyDescription("CSV: what separates fields. Unset: a tab in .tsv files, otherwise the one of"
                + " comma, semicolon, tab and | that each file's first rows agree on.")
        @Nullable
        String delimiter,

        @Size(max = 1)
        @JsonPropertyDescription("CSV: the character around a field; empty for none. Unset: \".")
        @Nullable
        String quote,

        @Size(min = 1, max = 1)
        @JsonPropertyDescription("CSV: the character before a quote, or before itself, inside a quoted field, such as"
                + " the backslash that Spark writes. Unset: a quote is doubled.")
        @Nullable
        String escape,

        @Size(min = 1, max = 40)
        @JsonPropertyDescription(
                "CSV, JSON and text: the character set, such as windows-1252 or UTF-16. Unset:" + " UTF-8.")
        @Nullable
        String encoding,

        @Size(max = 64)
        @JsonPropertyDescription(
                "CSV: a text that means NULL where it is not quoted, such as NA. Unset: only an" + " empty field does.")
        @Nullable
        String nullValue,

        @Size(min = 2, max = 64)
        @JsonPropertyDescription("CSV: how dates or timestamps are written, such as %d/%m/%Y. Unset: ISO 8601, or a"
                + " common spelling that has only one meaning.")
        @Nullable
        String dateFormat,

        @Size(min = 1, max = 1)
        @JsonPropertyDescription(
                "CSV: a point or a comma. Unset: a point, or a comma in a column where it has only" + " that meaning.")
        @Nullable
        String decimalSeparator,

        @Size(min = 1, max = 1)
        @JsonPropertyDescription("CSV: what stands between groups of three digits. Unset: none, or a point or comma"
                + " in a column where it has only that meaning.")
        @Nullable
        String thousandsSeparator,

        @Min(0)
        @Max(10_000)
        @JsonPropertyDescription("CSV: the number of lines above the header in each file. Unset: none, or a title"
                + " that an empty line sets apart from the table.")
        @Nullable
        Integer skipLines,

        @JsonPropertyDescription(
                "CSV: whether the row under the header holds units, and is left out. Unset: it is data,"
                        + " and one that looks like units fails the job.")
        @Nullable
        Boolean unitsRow,

        @JsonPropertyDescription("CSV: whether each file's last row holds totals, and is left out. Unset: it is data,"
                + " and one that looks like totals cannot be read.")
        @Nullable
        Boolean totalsRow,

        @JsonPropertyDescription("CSV, JSON lines and text: where rows that cannot be read are set aside. Unset: the"
                + " first fails the job.")
        @Nullable
        BadRows badRows,

        @Pattern(Window.DURATION)
        @JsonPropertyDescription(
                "Makes a stream, which looks for new files this often, such as 1s. Unset: the files are listed once.")
        @Nullable
        String watch,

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
        implements Timed {

    /** Where rows that cannot be read go, and how many may. */
    public record BadRows(
            @Required
            @Size(min = 1, max = Limits.PATH_LENGTH)
            @JsonPropertyDescription("A folder, to which each run adds CSV files of file, line, reason and text.")
            String path,

            @Required
            @Min(0)
            @Max(1_000_000_000)
            @JsonPropertyDescription("The most rows that a run may set aside; one more fails the job.")
            Long max) {}

    /** A read with every option unset. */
    public static Read of(String path) {
        return Json.MAPPER.convertValue(Map.of("path", path), Read.class);
    }
}
