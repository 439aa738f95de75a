package dev.dataflow.runner.volume;

import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A volume whose process is frozen once, before some operation, while others get on. */
public final class Freezing extends Volume {
    private final Predicate<Path> before;
    private @Nullable Runnable meanwhile;

    public Freezing(Predicate<Path> before, Runnable meanwhile) {
        this.before = before;
        this.meanwhile = meanwhile;
    }

    @Override
    protected <T> T perform(Kind kind, Path path, Action<T> operation) throws IOException {
        Runnable others = meanwhile;
        if (others != null && kind != Kind.LIST && before.test(path)) {
            meanwhile = null;
            others.run();
        }
        return super.perform(kind, path, operation);
    }
}
