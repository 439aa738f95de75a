package dev.dataflow.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The process of {@link DuckDbEngine}, apart from the harness so that its memory is its own. */
public final class DuckDbMain {
    private DuckDbMain() {}

    /** Takes the file of the SQL to run, and the file in which to leave the seconds that it took. */
    public static void main(String[] arguments) throws IOException {
        String script = Files.readString(Path.of(arguments[0]));
        try (Duck duck = new Duck(Path.of("").toAbsolutePath())) {
            long start = System.nanoTime();
            duck.execute(script);
            double seconds = Measurement.secondsSince(start);
            Files.writeString(Path.of(arguments[1]), Double.toString(seconds));
        }
    }
}
