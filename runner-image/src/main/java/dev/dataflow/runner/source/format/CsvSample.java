package dev.dataflow.runner.source.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.dataflow.runner.source.file.Input;
import dev.dataflow.runner.source.file.InputFile;
import dev.dataflow.runner.source.row.Cells;
import dev.dataflow.runner.source.row.Row;
import dev.dataflow.runner.source.row.RowReader;
import dev.dataflow.runner.source.row.Syntax;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** The first lines of a CSV file, to be cut into rows in several ways. */
final class CsvSample {
    private static final Pattern EMPTY_ROW = Pattern.compile("[\\s,;|\"]*");

    private final byte[] bytes;
    private final String text;

    /** Empty lines do not count, or a file that starts with many would pass for an empty one. */
    CsvSample(Input input, InputFile file, int lines) {
        ByteArrayOutputStream read = new ByteArrayOutputStream();
        try (RowReader reader = new RowReader(input.openUtf8(file), 0, Syntax.ANY_LINES)) {
            int count = 0;
            for (Row line; count < lines && (line = reader.next()) != null; ) {
                if (line.flaw() == Row.Flaw.TOO_LONG) {
                    throw input.folder()
                            .badData(file, "line " + line.line(), requireNonNull(Cells.flaw(line, input.folder())));
                }
                reader.copy(line, read);
                count += EMPTY_ROW.matcher(line.cell(0)).matches() ? 0 : 1;
            }
        } catch (IOException e) {
            throw input.folder().failure(file, e);
        }
        this.bytes = read.toByteArray();
        this.text = new String(bytes, UTF_8);
    }

    String text() {
        return text;
    }

    List<Row> rows(Syntax syntax) {
        List<Row> rows = new ArrayList<>();
        try (RowReader reader = new RowReader(new ByteArrayInputStream(bytes), 0, syntax)) {
            for (Row row = reader.next(); row != null; row = reader.next()) {
                rows.add(row);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return rows;
    }
}
