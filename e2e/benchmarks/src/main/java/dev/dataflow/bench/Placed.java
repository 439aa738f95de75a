package dev.dataflow.bench;

import java.nio.file.Path;
import java.util.Optional;

/** An engine, as far as where its files must be. */
interface Placed {
    /** The folder for its workspaces, if it cannot reach every one. */
    default Optional<Path> volume() {
        return Optional.empty();
    }
}
