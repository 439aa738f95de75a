package dev.dataflow.runner.source.watch;

import static java.util.Objects.requireNonNull;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.runner.source.file.InputFile;
import dev.dataflow.runner.source.format.Cutter;
import dev.dataflow.runner.source.format.Mark;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The files of a watched path as they are when a stream is planned. */
public final class Sample {
    private static final int FILES = 64;
    private static final long BYTES = 4 << 20;

    /** Of which most may be unfinished. */
    private static final int TRIED_FILES = 1000;

    private final Tree.Look look;
    private final long now;

    public Sample(Tree tree, long now) {
        this.look = tree.look(now);
        this.now = now;
    }

    /** All that are not empty, oldest first. */
    public List<InputFile> files() {
        return look.files().entrySet().stream()
                .filter(file -> file.getValue().size() > 0)
                .map(file -> file.getValue().file(file.getKey()))
                .sorted(Comparator.comparingLong(InputFile::modified).thenComparing(InputFile::name))
                .toList();
    }

    /** The first whole rows of the oldest and the newest of some of {@link #files}, in the order of their names. */
    public List<InputFile> spans(List<InputFile> files, Cutter cutter) {
        List<InputFile> spans = new ArrayList<>();
        long bytes = 0;
        for (int index = 0;
                index < Math.min(files.size(), TRIED_FILES) && spans.size() < FILES && bytes < 2 * BYTES;
                index++) {
            InputFile file = files.get(index % 2 == 0 ? index / 2 : files.size() - 1 - index / 2);
            Stamp stamp = requireNonNull(look.files().get(file.name()));
            try {
                Cutter.Portion portion = cutter.cut(
                        file,
                        Mark.START,
                        BYTES / Math.min(files.size(), FILES),
                        Watcher.quiet(stamp, stamp.wasPlaced(), 0, look.newest(), now));
                if (portion.file() != null) {
                    spans.add(portion.file());
                    bytes += portion.bytes();
                }
            } catch (DataflowException e) {
                // A file that is gone is no fault.
                if (e.failure().code() != FailureCode.STORAGE_ERROR) {
                    throw e;
                }
            }
        }
        spans.sort(Comparator.comparing(InputFile::name));
        return spans;
    }
}
