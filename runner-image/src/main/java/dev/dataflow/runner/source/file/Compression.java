package dev.dataflow.runner.source.file;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.util.Locale;

/** How a file is compressed, as its name tells. */
public enum Compression {
    NONE,
    GZIP,
    ZSTD;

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
                case GZIP -> GzipMembers.of(stored);
                case ZSTD -> Channels.newInputStream(new ZstdFrames(Channels.newChannel(stored)));
            };
        } catch (IOException e) {
            stored.close();
            throw e;
        }
    }
}
