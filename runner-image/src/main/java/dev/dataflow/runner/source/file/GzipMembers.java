package dev.dataflow.runner.source.file;

import static java.util.Objects.requireNonNullElse;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.ZipException;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.io.input.ProxyInputStream;
import org.apache.commons.io.input.TaggedInputStream;

/** Expands a gzip file. The JDK's stream takes a later member whose header is damaged for the end of the file. */
final class GzipMembers extends ProxyInputStream {
    private static final int BUFFER_BYTES = 1 << 16;

    private final TaggedInputStream stored;

    private GzipMembers(InputStream expanded, TaggedInputStream stored) {
        super(expanded);
        this.stored = stored;
    }

    static InputStream of(InputStream file) throws IOException {
        TaggedInputStream stored = new TaggedInputStream(file);
        try {
            return new GzipMembers(
                    GzipCompressorInputStream.builder()
                            .setInputStream(new BufferedInputStream(stored, BUFFER_BYTES))
                            .setDecompressConcatenated(true)
                            .get(),
                    stored);
        } catch (IOException e) {
            throw classified(e, stored);
        }
    }

    @Override
    protected void handleIOException(IOException error) throws IOException {
        throw classified(error, stored);
    }

    /** A failure of the volume may pass, and one of the format never does. */
    private static IOException classified(IOException error, TaggedInputStream stored) {
        return stored.isCauseOf(error)
                ? error
                : new ZipException(requireNonNullElse(error.getMessage(), "it ends within a member"));
    }
}
