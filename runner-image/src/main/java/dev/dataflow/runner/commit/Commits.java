package dev.dataflow.runner.commit;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dataflow.model.Json;
import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.runner.volume.Volume;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** Records that are written once. The first attempt to commit under a name wins, and every other reads the winner's. */
public final class Commits {
    /** Of everything that is stored on the volume. */
    public static final int VERSION = 1;

    /** The file that holds a committed folder's record. */
    public static final String RECORD = "record.json";

    private static final String ATTEMPT = "attempt-";

    private final Volume volume;

    public Commits(Volume volume) {
        this.volume = volume;
    }

    public static String newId() {
        return UUID.randomUUID().toString();
    }

    /** Makes a folder with a random name, for an attempt to fill. */
    public Path begin(Path parent) {
        Path attempt = parent.resolve(ATTEMPT + newId());
        if (!volume.createFolder(attempt)) {
            throw new UncheckedIOException(new FileAlreadyExistsException(attempt.toString()));
        }
        return attempt;
    }

    /** The folders in a parent that have been begun and not committed. */
    public List<Path> unfinished(Path parent) {
        return volume.list(parent).stream()
                .filter(name -> name.startsWith(ATTEMPT))
                .map(parent::resolve)
                .toList();
    }

    /** Commits a record alone, in a folder that exists, and gives the one that won. */
    public <T> T commit(Path name, T value, Class<T> type) {
        return commit(begin(requireNonNull(name.getParent())), name, value, type);
    }

    /** Adds the record to an attempt's folder, whose files are synced, commits it, and gives the record that won. */
    public <T> T commit(Path attempt, Path name, T value, Class<T> type) {
        ObjectNode record = JsonNodeFactory.instance.objectNode().put("version", VERSION);
        volume.write(attempt.resolve(RECORD), Json.write(record.putPOJO("value", value)));
        volume.sync(attempt);
        try {
            volume.rename(attempt, name);
        } catch (UncheckedIOException e) {
            // NFS may report a failure after the rename succeeded, so only the record says who won.
            if (!volume.exists(name)) {
                throw e;
            }
            volume.removeTree(attempt);
            return read(name, type);
        }
        volume.sync(requireNonNull(name.getParent()));
        return value;
    }

    public <T> Optional<T> find(Path name, Class<T> type) {
        return volume.exists(name) ? Optional.of(read(name, type)) : Optional.empty();
    }

    /**
     * Reads a record that is known to be committed.
     *
     * @throws UncheckedIOException if it is gone or damaged
     */
    public <T> T read(Path name, Class<T> type) {
        try {
            JsonNode record = Json.MAPPER.readTree(volume.read(name.resolve(RECORD)));
            if (record.has("version") && record.get("version").asInt() != VERSION) {
                throw new DataflowException(
                        FailureCode.INVALID_JOB,
                        name + " was written by a later version of Dataflow; use a runner image of that version");
            }
            return Json.MAPPER.readerFor(type).readValue(record.required("value"));
        } catch (IOException | IllegalArgumentException e) {
            throw new UncheckedIOException(new IOException(name + " is damaged", e));
        }
    }
}
