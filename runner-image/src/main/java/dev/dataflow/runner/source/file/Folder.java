package dev.dataflow.runner.source.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.FailureCode;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.zip.CRC32C;
import java.util.zip.ZipException;
import org.apache.commons.io.input.BoundedInputStream;

/**
 * Where a source's files lie, and how their bytes become text.
 *
 * @param shown the path as its author would write it
 * @param encoding the canonical name of a character set
 */
public record Folder(String path, String shown, String encoding) {
    private static final char BYTE_ORDER_MARK = '\uFEFF';
    private static final byte[] UTF8_MARK = String.valueOf(BYTE_ORDER_MARK).getBytes(UTF_8);
    private static final int CHECKED_BYTES = 16 << 10;
    private static final char REPLACEMENT = '\uFFFD';

    /** Work on a file's text. */
    public interface Reading<T> {
        T from(BufferedReader text) throws IOException;
    }

    public Path resolve(InputFile file) {
        return Path.of(path, file.name());
    }

    public Path realPath(InputFile file) {
        try {
            return resolve(file).toRealPath();
        } catch (IOException e) {
            throw failure(file, e);
        }
    }

    public String show(InputFile file) {
        return Path.of(shown, file.name()).toString();
    }

    public boolean isUtf8() {
        return encoding.equals(UTF_8.name());
    }

    /** Whether a file is stored as UTF-8 text, which can be read from any offset. */
    public boolean isPlain(InputFile file) {
        return isUtf8() && file.compression() == Compression.NONE;
    }

    /** The file in byte ranges, if it is plain. */
    public InputFile divided(InputFile file) {
        return isPlain(file) ? file.inByteRanges() : file;
    }

    /** A checksum of a file's first so many bytes, of which it reads only the two ends; negative if there are fewer. */
    public long check(InputFile file, long length) throws IOException {
        CRC32C checksum = new CRC32C();
        try (FileChannel channel = FileChannel.open(resolve(file))) {
            if (channel.size() < length) {
                return -1;
            }
            InputStream bytes = Channels.newInputStream(channel);
            checksum.update(bytes.readNBytes((int) Math.min(length, CHECKED_BYTES)));
            channel.position(Math.max(channel.position(), length - CHECKED_BYTES));
            checksum.update(bytes.readNBytes((int) (length - channel.position())));
        }
        return checksum.getValue();
    }

    /** Fails if a watched file is not what it was when its span was cut. One that is gone may just have been read. */
    private void requireSame(InputFile file, Span span) {
        try {
            if (check(file, file.size()) != span.check()
                    || (file.isEntire() && Files.size(resolve(file)) != file.size())) {
                throw changed(file, "changed");
            }
        } catch (NoSuchFileException e) {
            // Reading it fails, unless that is done.
        } catch (IOException e) {
            throw failure(file, e);
        }
    }

    boolean hasPinnedSize(InputFile file) {
        try {
            return Files.size(resolve(file)) == file.size();
        } catch (IOException e) {
            throw failure(file, e);
        }
    }

    public void requireUnchanged(InputFile file) {
        if (file.span() != null) {
            requireSame(file, file.span());
            return;
        }
        try {
            InputFile now = InputFile.of(
                    file.name(), resolve(file), Files.readAttributes(resolve(file), BasicFileAttributes.class));
            if (now.size() != file.size() || now.modified() != file.modified()) {
                throw changed(file, "changed");
            }
        } catch (IOException e) {
            throw failure(file, e);
        }
    }

    /** Reads a file's text, which starts after any byte order mark. */
    public <T> T read(InputFile file, Reading<T> reading) {
        return read(file, CodingErrorAction.REPORT, reading);
    }

    /** Like {@link #read}, with a replacement for what cannot be decoded. */
    public <T> T skim(InputFile file, Reading<T> reading) {
        return read(file, CodingErrorAction.REPLACE, reading);
    }

    private <T> T read(InputFile file, CodingErrorAction action, Reading<T> reading) {
        try (BufferedReader text = decode(file, action)) {
            return reading.from(text);
        } catch (IOException e) {
            throw failure(file, e);
        } catch (UncheckedIOException e) {
            throw failure(file, requireNonNull(e.getCause()));
        }
    }

    /** Fails unless the whole file expands and decodes. */
    public void requireText(InputFile file) {
        read(file, text -> text.transferTo(Writer.nullWriter()));
    }

    /** Fails unless the whole file expands. */
    public void requireComplete(InputFile file) {
        try (InputStream bytes = open(file)) {
            bytes.transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            throw failure(file, e);
        }
    }

    /** A fault in a file's contents, at a place such as {@code line 3}. */
    public DataflowException badData(InputFile file, String place, String detail) {
        return new DataflowException(FailureCode.BAD_DATA, show(file) + ", " + place + ": " + detail);
    }

    InputStream open(InputFile file) throws IOException {
        InputStream stored = Files.newInputStream(resolve(file));
        return file.compression().expand(file.span() == null ? stored : upTo(file.size(), stored));
    }

    static InputStream upTo(long end, InputStream stream) throws IOException {
        return BoundedInputStream.builder()
                .setInputStream(stream)
                .setMaxCount(end)
                .get();
    }

    private BufferedReader decode(InputFile file, CodingErrorAction action) throws IOException {
        var decoder =
                Charset.forName(encoding).newDecoder().onMalformedInput(action).onUnmappableCharacter(action);
        InputStream bytes = new BufferedInputStream(open(file));
        BufferedReader text = new BufferedReader(new InputStreamReader(bytes, decoder));
        try {
            bytes.mark(UTF8_MARK.length);
            if (!isUtf8() && Arrays.equals(bytes.readNBytes(UTF8_MARK.length), UTF8_MARK)) {
                text.close();
                throw badData(
                        file,
                        "line 1",
                        "it starts with the byte order mark of UTF-8, so it is not " + encoding + "; unset encoding");
            }
            bytes.reset();
            text.mark(1);
            if (text.read() != BYTE_ORDER_MARK) {
                text.reset();
            }
            return text;
        } catch (IOException e) {
            text.close();
            throw e;
        }
    }

    /** What is wrong with text that cannot be decoded. */
    public String undecodable() {
        return "the text is not " + encoding + "; set encoding to the file's, such as windows-1252 or UTF-16";
    }

    public DataflowException failure(InputFile file, IOException error) {
        if (error instanceof NoSuchFileException) {
            return changed(file, "was removed");
        }
        if (error instanceof CharacterCodingException) {
            return badData(file, "line " + firstUndecodableLine(file), undecodable());
        }
        if (error instanceof ZipException || error instanceof EOFException) {
            return new DataflowException(
                    FailureCode.BAD_DATA,
                    show(file) + " is cut short, damaged or not "
                            + file.compression().option() + " (" + error.getMessage() + "); replace or rename it");
        }
        return unreadable(show(file), error);
    }

    private long firstUndecodableLine(InputFile file) {
        return skim(
                file,
                text -> text.lines()
                                .takeWhile(line -> line.indexOf(REPLACEMENT) < 0)
                                .count()
                        + 1);
    }

    /** A watched file has changed in a way that would double or lose rows. */
    public DataflowException changedAfterReading(InputFile file, String how) {
        return new DataflowException(
                FailureCode.INPUT_CHANGED,
                show(file) + " " + how
                        + "; move it out of path, put its unread rows into a file with a new name, and start the stream again");
    }

    DataflowException changed(InputFile file, String how) {
        if (file.span() != null) {
            // A stream that starts again from its checkpoint finds out what has become of the file.
            return new DataflowException(
                    FailureCode.STORAGE_ERROR, show(file) + " " + how + " while it was being read");
        }
        return new DataflowException(
                FailureCode.INPUT_CHANGED,
                show(file) + " " + how + " after the job had listed it; run the job again once its input is complete");
    }

    public static DataflowException unreadable(String shown, IOException error) {
        return error instanceof AccessDeniedException
                ? new DataflowException(
                        FailureCode.VOLUME_UNUSABLE,
                        "may not read " + shown + "; change its permissions, or set runner.runAsUser or runner.fsGroup")
                : new DataflowException(FailureCode.STORAGE_ERROR, "cannot read " + shown + ": " + error);
    }
}
