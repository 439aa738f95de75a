package dev.dataflow.runner.task;

import dev.dataflow.model.report.StreamProgress;
import dev.dataflow.runner.volume.Volume;
import java.nio.file.Path;
import java.util.function.Consumer;

/**
 * Where attempts run: a pod, or the CLI's machine.
 *
 * @param data where relative paths start
 * @param scratchRoot the folder that holds {@code .dataflow}
 * @param listener hears from a stream's coordinator of each checkpoint that it has published or resumed from
 */
public record Host(Path data, Path scratchRoot, Volume volume, Consumer<StreamProgress> listener) {}
