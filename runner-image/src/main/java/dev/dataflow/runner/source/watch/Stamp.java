package dev.dataflow.runner.source.watch;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import dev.dataflow.runner.source.file.InputFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * What the file system tells of a file. Its times are the file server's, in microseconds since the epoch.
 *
 * @param changed its ctime, which a rename or a chmod moves too, and which nobody can set back
 */
@JsonFormat(shape = JsonFormat.Shape.ARRAY)
@JsonPropertyOrder({"inode", "size", "modified", "changed"})
record Stamp(long inode, long size, long modified, long changed) {
    static Stamp of(Path path, LinkOption... options) throws IOException {
        Map<String, Object> found = Files.readAttributes(path, "unix:ino,size,lastModifiedTime,ctime", options);
        return new Stamp(
                (Long) requireNonNull(found.get("ino")),
                (Long) requireNonNull(found.get("size")),
                ((FileTime) requireNonNull(found.get("lastModifiedTime"))).to(TimeUnit.MICROSECONDS),
                ((FileTime) requireNonNull(found.get("ctime"))).to(TimeUnit.MICROSECONDS));
    }

    boolean hasContentsOf(Stamp other) {
        return inode == other.inode && size == other.size && modified == other.modified;
    }

    /** Whether the last thing that happened to it was no write, but such as a rename. */
    boolean wasPlaced() {
        return changed > modified;
    }

    InputFile file(String name) {
        return new InputFile(name, size, modified);
    }
}
