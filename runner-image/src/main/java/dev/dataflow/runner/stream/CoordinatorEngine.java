package dev.dataflow.runner.stream;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dataflow.runner.commit.Manifest;
import dev.dataflow.runner.program.Body;
import dev.dataflow.runner.program.Program;
import dev.dataflow.runner.source.Unbounded;
import dev.dataflow.runner.volume.Scratch;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a coordinator needs SQL for. */
public interface CoordinatorEngine {
    Unbounded.Enumerator enumerate(Program program, Unbounded source, @Nullable JsonNode position);

    /**
     * Writes the rows that a sink's tasks have handed over.
     *
     * @param parts with the folders that they lie in
     * @param parent the folder to stage them in
     * @param stem the start of the files' names
     */
    List<Manifest.Staged> stage(
            Program program,
            Body.Write sink,
            List<Map.Entry<Path, Manifest.Partition>> parts,
            Scratch scratch,
            Path parent,
            String stem);
}
