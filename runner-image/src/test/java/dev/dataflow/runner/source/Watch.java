package dev.dataflow.runner.source;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dataflow.model.Json;
import dev.dataflow.runner.source.file.InputFile;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A stream over a folder, driven as its coordinator and tasks drive it, with a clock that the test moves. */
final class Watch {
    private final Inputs inputs;
    private final Unbounded source;
    private Unbounded.Enumerator enumerator;
    private long now = System.currentTimeMillis();
    private long maxBytes = 64 << 20;
    private final List<String> badRows = new ArrayList<>();

    /** Takes the options as names and values in turn. */
    Watch(Inputs inputs, String path, Object... options) {
        this.inputs = inputs;
        this.source = (Unbounded) inputs.pin(
                path,
                Stream.concat(Stream.of("watch", "100ms"), Stream.of(options)).toArray());
        this.enumerator = source.open(inputs.database(), null);
    }

    Watch inBatchesOf(long bytes) {
        maxBytes = bytes;
        return this;
    }

    String columns() {
        return source.columns().stream()
                .map(column -> column.name() + " " + column.type())
                .collect(joining(", "));
    }

    String position() {
        return Json.write(enumerator.position());
    }

    Watch restartAt(String position) {
        enumerator = source.open(inputs.database(), Json.read(position, JsonNode.class));
        return this;
    }

    Watch restart() {
        return restartAt(position());
    }

    Watch after(Duration time) {
        now += time.toMillis();
        return this;
    }

    /** The next batch, a tenth of a second later. */
    Optional<FileSource> next() {
        now += 100;
        return enumerator.next(now, maxBytes).map(batch -> (FileSource) Json.read(Json.write(batch), Source.class));
    }

    /** The batches until there is none. */
    List<FileSource> batches() {
        return Stream.generate(this::next)
                .takeWhile(Optional::isPresent)
                .map(Optional::get)
                .toList();
    }

    List<String> rows(FileSource batch) {
        assertThat(batch.columns()).isEqualTo(source.columns());
        if (batch.setsAside()) {
            badRows.addAll(inputs.rows(BadRowSource.ofBatch(batch), 2));
        }
        return inputs.rows(batch, 2);
    }

    /** The rows that have come since the last call. */
    List<String> rows() {
        return batches().stream().flatMap(batch -> rows(batch).stream()).toList();
    }

    /** The names of the files that have come since the last call, without reading them. */
    List<String> names() {
        return batches().stream()
                .flatMap(batch -> batch.files().stream())
                .map(InputFile::name)
                .toList();
    }

    List<String> badRows() {
        return badRows;
    }

    /** How the stream fails within a few seconds. */
    String refusal() {
        return Inputs.refusal(() -> {
            rows();
            after(Duration.ofSeconds(3)).rows();
        });
    }
}
