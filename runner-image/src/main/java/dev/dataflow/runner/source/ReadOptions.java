package dev.dataflow.runner.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.spec.Format;
import dev.dataflow.model.spec.Read;
import dev.dataflow.runner.duckdb.Database;
import dev.dataflow.runner.duckdb.QueryException;
import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.source.file.Compression;
import dev.dataflow.runner.source.file.Folder;
import dev.dataflow.runner.source.file.InputFile;
import java.nio.charset.Charset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Settles the format of a {@code read} step, and refuses options that make no sense with it or with each other. */
final class ReadOptions {
    private static final Map<String, Format> EXTENSIONS = Map.of(
            "parquet", Format.PARQUET,
            "csv", Format.CSV,
            "tsv", Format.CSV,
            "json", Format.JSON,
            "jsonl", Format.JSON,
            "ndjson", Format.JSON,
            "txt", Format.TEXT,
            "log", Format.TEXT);

    private ReadOptions() {}

    /** The format of some files, of which there is at least one. */
    static Format format(Read read, Folder folder, List<InputFile> files) {
        Format format = read.format() != null ? read.format() : byExtension(folder, files.get(0));
        for (InputFile file : files) {
            if (read.format() == null && byExtension(folder, file) != format) {
                throw refused(folder.show(files.get(0)) + " and " + folder.show(file)
                        + " differ in format; narrow path to one extension with a glob, or set format");
            }
            if (format == Format.PARQUET && file.compression() != Compression.NONE) {
                throw refused(folder.show(file)
                        + " is named as a compressed file, which Parquet cannot be read from; expand or rename it");
            }
        }
        return format;
    }

    /** The format of a path at which there is no file yet. */
    static Format formatOfPath(Read read) {
        Format format = read.format() != null ? read.format() : byExtension(new InputFile(read.path(), 0, 0));
        if (format == null) {
            throw refused("no file under " + read.path()
                    + " tells the stream's format yet; set format to parquet, csv, json or text");
        }
        return format;
    }

    static @Nullable Format byExtension(InputFile file) {
        return EXTENSIONS.get(file.extension());
    }

    private static Format byExtension(Folder folder, InputFile file) {
        Format format = byExtension(file);
        if (format == null) {
            throw refused(
                    "the name of " + folder.show(file) + " does not tell its format; set format to parquet, csv, json"
                            + " or text, or leave the file out with a glob");
        }
        return format;
    }

    static String encoding(Read read) {
        try {
            return read.encoding() == null
                    ? UTF_8.name()
                    : Charset.forName(read.encoding()).name();
        } catch (IllegalArgumentException e) {
            throw refused("the encoding " + read.encoding()
                    + " is unknown; use a name such as UTF-8, UTF-16 or windows-1252");
        }
    }

    static void requireApplicable(Read read, Format format) {
        Map<String, @Nullable Object> options = new LinkedHashMap<>();
        if (format == Format.PARQUET) {
            options.put("encoding", read.encoding());
            require(
                    read.badRows() == null,
                    "badRows does not apply to the format parquet, which has no rows of text; remove it");
        }
        if (format != Format.CSV) {
            options.put("header", read.header());
            options.put("delimiter", read.delimiter());
            options.put("quote", read.quote());
            options.put("escape", read.escape());
            options.put("nullValue", read.nullValue());
            options.put("dateFormat", read.dateFormat());
            options.put("decimalSeparator", read.decimalSeparator());
            options.put("thousandsSeparator", read.thousandsSeparator());
            options.put("skipLines", read.skipLines());
            options.put("unitsRow", read.unitsRow());
            options.put("totalsRow", read.totalsRow());
        }
        options.forEach((name, value) -> require(
                value == null,
                name + " does not apply to the format " + format.name().toLowerCase(Locale.ROOT)
                        + "; remove it, or set format: csv"));
    }

    static void requireSound(Read read, Database database) {
        require(
                !Boolean.TRUE.equals(read.allowEmpty()) || read.schema() != null,
                "allowEmpty needs schema, which gives the columns when there is no file");
        require(
                !Boolean.TRUE.equals(read.unitsRow()) || !Boolean.FALSE.equals(read.header()),
                "unitsRow needs a header; without one, set skipLines");
        String quote = requireNonNullElse(read.quote(), "\"");
        require(quote.matches("[\\p{Graph}]?"), "quote must be one ASCII character, or empty");
        String delimiter = requireNonNullElse(read.delimiter(), ",");
        require(
                delimiter.matches("[^\r\n\0]+") && delimiter.getBytes(UTF_8).length <= 4,
                "delimiter must have 1 to 4 bytes, and no line break");
        require(quote.isEmpty() || !delimiter.contains(quote), "delimiter must not hold the quote");
        String escape = read.escape();
        if (escape != null) {
            require(!quote.isEmpty(), "escape applies only inside quotes; remove it, or set quote");
            require(escape.matches("\\p{Graph}"), "escape must be one ASCII character");
        }
        String nullValue = requireNonNullElse(read.nullValue(), "");
        require(
                !nullValue.contains(delimiter) && (quote.isEmpty() || !nullValue.contains(quote)),
                "nullValue must hold neither the delimiter nor the quote");
        require(
                requireNonNullElse(read.decimalSeparator(), ".").matches("[.,]"),
                "decimalSeparator must be a point or a comma");
        String thousands = read.thousandsSeparator();
        require(
                thousands == null
                        || (thousands.matches("[^\\p{Alnum}+-]") && !thousands.equals(read.decimalSeparator())),
                "thousandsSeparator must be one character other than a digit, a letter, a sign and decimalSeparator");
        if (read.dateFormat() != null) {
            requireDateFormat(read.dateFormat(), database);
        }
    }

    private static void requireDateFormat(String format, Database database) {
        String remedy = "; write it like %d/%m/%Y or %d.%m.%Y %H:%M";
        require(format.matches("(?s).*%-?[YyGcx].*"), "dateFormat has no year" + remedy);
        try {
            database.execute("SELECT try_strptime('', " + Sql.text(format) + ")");
        } catch (QueryException e) {
            throw refused("dateFormat: " + e.failure().detail() + remedy);
        }
    }

    private static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw refused(otherwise);
        }
    }

    private static DataflowException refused(String why) {
        return new DataflowException(FailureCode.INVALID_JOB, why);
    }
}
