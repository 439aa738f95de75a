package dev.dataflow.runner.source.file;

import com.github.luben.zstd.ZstdInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Locale;
import java.util.zip.GZIPInputStream;

/** How a file is compressed, as its name tells. */
public enum Compression {
    NONE,
    GZIP,
    ZSTD;

    private static final int BUFFER_BYTES = 1 << 16;

    public static Compression of(String name) {
        return switch (name.substring(Math.max(0, name.lastIndexOf('.'))).toLowerCase(Locale.ROOT)) {
            case ".gz", ".gzip" -> GZIP;
            case ".zst", ".zstd" -> ZSTD;
            default -> NONE;
        };
    }

    /** The name in DuckDB's {@code compression} option. */
    public String option() {
        return name().toLowerCase(Locale.ROOT);
    }

    String strip(String name) {
        return this == NONE ? name : name.substring(0, name.lastIndexOf('.'));
    }

    public InputStream expand(InputStream stored) throws IOException {
        try {
            return switch (this) {
                case NONE -> stored;
                case GZIP -> new GZIPInputStream(stored, BUFFER_BYTES);
                case ZSTD -> new ZstdInputStream(stored);
            };
        } catch (IOException e) {
            stored.close();
            throw e;
        }
    }
}
