package dev.dataflow.runner.source.format;

import static java.util.Objects.requireNonNull;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.spec.Format;
import dev.dataflow.model.spec.Read;
import dev.dataflow.runner.source.file.Compression;
import dev.dataflow.runner.source.file.Folder;
import dev.dataflow.runner.source.file.Input;
import dev.dataflow.runner.source.file.InputFile;
import dev.dataflow.runner.source.file.Span;
import dev.dataflow.runner.source.row.Grid;
import dev.dataflow.runner.source.row.Syntax;
import dev.dataflow.runner.source.type.Field;
import dev.dataflow.runner.source.type.Shape;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Cuts watched files into spans of whole rows, from their heads and ends. It leaves the rows' values to the tasks. */
public final class Cutter {
    private static final int CACHED_SCHEMAS = 100;
    private final Format format;
    private final Read read;
    private final Shape.Struct declared;
    private final Input input;
    private final Map<ByteBuffer, Layout> parquetLayouts = new HashMap<>();

    /**
     * What can be read of a file now.
     *
     * @param file the file with its span, unless there is nothing to read
     * @param layout its layout, with the names that the file itself gives its columns
     * @param isLast whether the file then has nothing more to give, unless it grows
     */
    public record Portion(@Nullable InputFile file, Layout layout, Mark next, boolean isLast) {
        public static Portion nothing(Mark from, boolean isLast) {
            return new Portion(null, new TextLayout(), from, isLast);
        }

        public long bytes() {
            return file == null ? 0 : file.bytes();
        }
    }

    public Cutter(Format format, Read read, Shape.Struct declared, Input input) {
        this.format = format;
        this.read = read;
        this.declared = declared;
        this.input = input;
    }

    /** A declared field as the step's options spell it, which no survey has applied if there was no file. */
    public static Field spelled(Format format, Read read, Field field) {
        return format == Format.CSV && field.declared()
                ? new Field(field.name(), field.shape(), new CsvOptions(read).spelling(), true)
                : field;
    }

    /** The next span of a file, of about so many bytes where its format allows. Bytes past its size are not seen. */
    public Portion cut(InputFile listed, Mark from, long maxBytes, Quiet quiet) {
        InputFile file = listed.within(listed.size(), Span.upTo(Span.ALL, 0));
        try {
            Mark mark = from.offset() != Mark.UNCOUNTED
                    ? from
                    : cut(
                                    file.within(from.stored(), requireNonNull(file.span())),
                                    Mark.START,
                                    Long.MAX_VALUE,
                                    Quiet.ABANDONED)
                            .next();
            if (mark.offset() == Span.ALL) {
                if (file.size() != mark.stored()) {
                    throw input.folder()
                            .changedAfterReading(file, "grew after it was read, which only a file of lines may");
                }
                return Portion.nothing(mark, true);
            }
            return format == Format.PARQUET
                    ? rowGroups(file, mark, maxBytes, quiet)
                    : text(file, mark, maxBytes, quiet);
        } catch (IOException e) {
            throw input.folder().failure(file, e);
        } finally {
            input.close();
        }
    }

    private Portion rowGroups(InputFile file, Mark from, long maxBytes, Quiet quiet) throws IOException {
        ParquetFooter footer =
                ParquetFooter.of(input.folder().resolve(file), file.size()).orElse(null);
        if (footer == null && quiet != Quiet.ABANDONED) {
            return Portion.nothing(from, false);
        }
        if (parquetLayouts.size() > CACHED_SCHEMAS) {
            parquetLayouts.clear();
        }
        Supplier<Layout> described = () ->
                new ParquetSurvey(declared, input).of(List.of(file)).layouts().get(0);
        Layout layout = footer == null
                ? described.get()
                : parquetLayouts.computeIfAbsent(footer.schema(), schema -> described.get());
        int groups = footer == null ? 1 : Math.max(1, footer.rowGroups());
        int count = (int) Math.min(groups - from.offset(), Math.max(1, maxBytes / Math.max(1, file.size() / groups)));
        boolean isLast = from.offset() + count == groups;
        long check = input.folder().check(file, file.size());
        long end = isLast ? Span.ALL : from.offset() + count;
        Span span = new Span(
                from.offset(),
                from.offset() == 0 ? end : from.offset() + count,
                file.size() / groups * count,
                1,
                check);
        return new Portion(
                file.within(file.size(), span).inPieces(count), layout, new Mark(file.size(), check, end, 1), isLast);
    }

    private Portion text(InputFile file, Mark from, long maxBytes, Quiet quiet) throws IOException {
        Folder folder = input.folder();
        if (!folder.isPlain(file) && !passes(() -> requireDecodable(file), quiet == Quiet.ABANDONED)) {
            return Portion.nothing(from, false);
        }
        if (format == Format.TEXT) {
            return rows(file, new TextLayout(), from, maxBytes, quiet);
        }
        if (format == Format.CSV) {
            return table(file, from, maxBytes, quiet);
        }
        JsonOutline outline = JsonOutline.LINES;
        if (from.offset() == 0) {
            try (InputStream text = input.openUtf8(file)) {
                outline = JsonOutline.of(text);
            }
        }
        if (outline == JsonOutline.UNFINISHED && quiet != Quiet.ABANDONED) {
            return Portion.nothing(from, false);
        }
        if (outline != JsonOutline.LINES && read.badRows() != null) {
            JsonPlaces.requireLines(folder, file);
        } else if (outline != JsonOutline.LINES) {
            boolean isArray = outline == JsonOutline.ARRAY;
            JsonPlaces.requireWellFormed(folder, file, isArray);
            long check = folder.check(file, file.size());
            return new Portion(
                    file.within(file.size(), Span.upTo(Span.ALL, check)),
                    new JsonLayout(isArray, false, true, Map.of(), null),
                    new Mark(file.size(), check, Span.ALL, 1),
                    true);
        }
        return rows(file, new JsonLayout(false, true, true, Map.of(), null), from, maxBytes, quiet);
    }

    private void requireDecodable(InputFile file) {
        if (input.folder().isUtf8()) {
            input.folder().requireComplete(file);
        } else {
            input.folder().requireText(file);
        }
    }

    /** Whether a check of the contents passes; if the file's faults are final, it fails instead. */
    private static boolean passes(Runnable check, boolean isFinal) {
        try {
            check.run();
            return true;
        } catch (DataflowException e) {
            if (isFinal || e.failure().code() != FailureCode.BAD_DATA) {
                throw e;
            }
            return false;
        }
    }

    /** The dialect is taken from whole lines only, and not before a row of data bears it out. */
    private Portion table(InputFile file, Mark from, long maxBytes, Quiet quiet) throws IOException {
        RowCutter.Cut lines = new RowCutter(input, file, Format.TEXT, new Grid.OfLines(Syntax.ANY_LINES, false))
                .cut(Mark.START, file.size() + 1, Quiet.WRITING, false);
        long end =
                lines.isLast() || quiet.reaches(file.compression() == Compression.NONE ? Quiet.FINISHED : Quiet.PAUSED)
                        ? Span.ALL
                        : lines.end();
        CsvLayout layout = new CsvSurvey(new CsvOptions(read), declared, input)
                .layout(file.within(file.size(), Span.upTo(end, 0)))
                .orElse(null);
        if (layout == null) {
            return Portion.nothing(from, end == Span.ALL);
        }
        Portion rows = rows(file, layout, from, maxBytes, quiet);
        if (rows.next().line() <= layout.grid().linesAbove() + 1) {
            return Portion.nothing(from, rows.isLast());
        }
        return new Portion(
                rows.file(),
                new CsvLayout(layout.grid().withoutTotals(), layout.columns()),
                rows.next(),
                rows.isLast());
    }

    private Portion rows(InputFile file, RowLayout layout, Mark from, long maxBytes, Quiet quiet) throws IOException {
        Folder folder = input.folder();
        boolean isPlain = folder.isPlain(file);
        RowCutter.Cut cut = new RowCutter(input, file, format, layout.grid())
                .cut(from, isPlain ? maxBytes : Long.MAX_VALUE, quiet, read.badRows() != null);
        if (cut.end() == cut.start()) {
            return Portion.nothing(from, cut.isLast());
        }
        long stored = isPlain ? cut.end() : file.size();
        long check = folder.check(file, stored);
        return new Portion(
                folder.divided(file.within(
                        stored, new Span(cut.start(), cut.end(), cut.end() - cut.start(), from.line(), check))),
                layout,
                new Mark(stored, check, cut.end(), cut.endLine()),
                cut.isLast());
    }
}
