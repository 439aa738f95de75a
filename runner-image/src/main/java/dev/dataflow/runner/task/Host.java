package dev.dataflow.runner.task;

import dev.dataflow.runner.volume.Volume;
import java.nio.file.Path;

/**
 * Where attempts run: a pod, or the CLI's machine.
 *
 * @param data where relative paths start
 * @param scratchRoot the folder that holds {@code .dataflow}
 */
public record Host(Path data, Path scratchRoot, Volume volume) {}
