package dev.dataflow.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** One run of a workload by one engine, and the names of its files. */
record Trial(Workload workload, Workspace workspace, int number) {
    /** Unique, and valid for a Kubernetes resource. */
    String name() {
        return workspace.name() + "-" + number;
    }

    Path output() {
        return workspace.folder().resolve("out-" + number);
    }

    Path lateRows() {
        return workspace.folder().resolve("late-" + number);
    }

    /** @param dataRoot the folder at which the job's relative paths start */
    Path writeJob(Path dataRoot) throws IOException {
        return Files.writeString(
                workspace.folder().resolve("job.yaml"),
                workload.job().render(name(), dataRoot, workspace.folder(), output(), lateRows()));
    }
}
