package dev.dataflow.runner.source.format;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;

/**
 * How far a watched file has been read.
 *
 * @param stored the number of its bytes, as they are stored, that must stay as they are
 * @param check their {@link Folder#check}
 * @param offset where the next {@link Span} starts, or {@link #UNCOUNTED}
 * @param line the line there, if the file's lines are counted
 */
@JsonFormat(shape = JsonFormat.Shape.ARRAY)
@JsonPropertyOrder({"stored", "check", "offset", "line"})
public record Mark(long stored, long check, long offset, long line) {
    public static final Mark START = new Mark(0, 0, 0, 1);

    /** The offset after all rows of the stored bytes, wherever that is. */
    public static final long UNCOUNTED = -1;
}
