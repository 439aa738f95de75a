package dev.dataflow.bench;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import java.util.stream.LongStream;

/** What the runners of a job say of themselves in the logs that they keep on the volume. */
record RunnerLogs(String text) {
    private static final Pattern FIRST_QUERY = Pattern.compile("first query after (\\d+) ms");
    private static final Pattern PEAK_MEMORY = Pattern.compile("peak memory (\\d+) MiB");

    static RunnerLogs read(Path volume, String jobUid) throws IOException {
        StringBuilder text = new StringBuilder();
        for (Path file :
                Folders.dataFiles(volume.resolve(".dataflow").resolve(jobUid).resolve("logs"))) {
            if (file.toString().endsWith(".log")) {
                text.append(new String(Files.readAllBytes(file), StandardCharsets.UTF_8))
                        .append('\n');
            }
        }
        return new RunnerLogs(text.toString());
    }

    List<Long> firstQueryMillis() {
        return numbers(FIRST_QUERY).boxed().toList();
    }

    OptionalLong peakMib() {
        return numbers(PEAK_MEMORY).max();
    }

    private LongStream numbers(Pattern pattern) {
        return pattern.matcher(text).results().mapToLong(match -> Long.parseLong(match.group(1)));
    }
}
