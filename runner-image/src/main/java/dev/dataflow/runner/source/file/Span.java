package dev.dataflow.runner.source.file;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;

/**
 * The part of a watched file that one batch reads. It counts bytes of the expanded UTF-8 text, or row groups of Parquet,
 * and starts and ends between rows.
 *
 * @param bytes about how many bytes reading it handles
 * @param line the line at the start, if the file's lines are counted
 * @param check the {@link Folder#check} of the file, which pins it in place of its time, since it may grow
 */
@JsonFormat(shape = JsonFormat.Shape.ARRAY)
@JsonPropertyOrder({"start", "end", "bytes", "line", "check"})
public record Span(long start, long end, long bytes, long line, long check) {
    /** The end of a file that is read at once, and must not grow. */
    public static final long ALL = Long.MAX_VALUE;

    /** All of a file up to an offset. */
    public static Span upTo(long end, long check) {
        return new Span(0, end, end, 1, check);
    }
}
