package dev.dataflow.runner.task;

import static java.util.Objects.requireNonNull;

import dev.dataflow.runner.duckdb.Database;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.JarURLConnection;
import java.util.zip.ZipEntry;

/** Tells this runner from every other, also from one that was pushed under the same version and tag. */
final class RunnerBuild {
    private static final String JAR = describeJar();

    private RunnerBuild() {}

    static String of(Database database) {
        return JAR + " with DuckDB " + database.version();
    }

    private static String describeJar() {
        // Not by the class's CodeSource, which a relocated AOT cache does not keep.
        try {
            return requireNonNull(RunnerBuild.class.getResource("RunnerBuild.class"))
                                    .openConnection()
                            instanceof JarURLConnection jar
                    ? RunnerBuild.class.getPackage().getImplementationVersion() + "+"
                            + Long.toHexString(jar.getJarFile().stream()
                                    .mapToLong(ZipEntry::getCrc)
                                    .sum())
                    : "unpackaged";
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
