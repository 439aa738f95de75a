package dev.dataflow.runner.source.watch;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import com.fasterxml.jackson.databind.JsonNode;
import dev.dataflow.model.Json;
import dev.dataflow.runner.source.Unbounded;
import dev.dataflow.runner.source.format.Mark;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a checkpoint holds of a watched path.
 *
 * @param files those that are partly read, and a fixed number of the latest
 * @param past all other files that have been read and are still there, if any
 */
record Position(int version, List<Named> files, @Nullable Past past) {
    static final int VERSION = 1;

    @JsonFormat(shape = JsonFormat.Shape.ARRAY)
    @JsonPropertyOrder({"name", "stamp", "mark", "state"})
    record Named(String name, Stamp stamp, Mark mark, Tracked.State state) {}

    /**
     * Files that have been read to their end.
     *
     * @param sketch an encoded {@link Sketch} of them
     * @param backlog the bounds of the files that were waiting, and lie within those of the read ones
     * @param clock the latest ctime that had been seen
     * @param settled a ctime up to which every change is certain to have been seen
     * @param unsettled the XOR of the digests of those of these files that changed after that
     */
    record Past(
            long count,
            String sketch,
            Bounds bounds,
            @Nullable Bounds backlog,
            long clock,
            long settled,
            long unsettled) {}

    static Position of(JsonNode stored) {
        if (stored.path("version").asInt() != VERSION) {
            throw Unbounded.unknownPosition();
        }
        return Json.MAPPER.convertValue(stored, Position.class);
    }
}
