package dev.dataflow.cli.simulation;

import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.core.schedule.Ledger;
import dev.dataflow.core.schedule.Request;
import dev.dataflow.model.failure.Failure;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.runner.volume.Scratch;
import dev.dataflow.runner.volume.Volume;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Compares what a job's sinks hold in the end with what its user asked for and was told. */
final class BatchAudit {
    static final String BYSTANDER = "bystander";
    private static final Volume VOLUME = new Volume();

    private final Path root;
    /** By fingerprint. */
    private final Map<String, Edit> edits = new LinkedHashMap<>();

    private final Map<Integer, Ledger> ended = new TreeMap<>();

    /** The input is the number of rows that it had at the time. */
    private record Edit(String label, int input, String rerun) {}

    BatchAudit(Path root) {
        this.root = root;
        VOLUME.createFolders(root, new Scratch(root, BYSTANDER, 1).runFolder());
        VOLUME.write(VOLUME.createFolders(root, root.resolve("latest")).resolve("old.txt"), "old\n");
    }

    void asked(String label, int input, String rerun, Request request) {
        edits.put(request.fingerprint(), new Edit(label, input, rerun));
    }

    void stored(Ledger ledger) {
        if (ledger.atRest()) {
            Ledger before = ended.put(ledger.run().number(), ledger);
            assertThat(before == null || before.hasSucceeded() == ledger.hasSucceeded())
                    .as("a run's end is final")
                    .isTrue();
        }
    }

    void verify(boolean appends) {
        Map<String, List<String>> all = rowsByLabel("all");
        Map<String, List<String>> latest = rowsByLabel("latest");
        List<Edit> published = edits.values().stream()
                .filter(edit -> all.containsKey(edit.label()))
                .toList();
        assertThat(published).hasSameSizeAs(all.keySet());
        for (Edit edit : published) {
            int count = Integer.parseInt(all.get(edit.label()).get(0).split(" ")[1]);
            assertThat(count).as("the input of " + edit).isGreaterThanOrEqualTo(edit.input());
            assertThat(all.get(edit.label()))
                    .containsExactlyInAnyOrderElementsOf(IntStream.range(0, count)
                            .mapToObj(id -> edit.label() + " " + count + " " + id + " x2")
                            .toList());
        }
        assertThat(published)
                .as("appended without the annotation")
                .extracting(Edit::rerun)
                .doesNotHaveDuplicates();
        String last = published.isEmpty()
                ? "old"
                : published.get(published.size() - 1).label();
        assertThat(latest).isEqualTo(Map.of(last, all.getOrDefault(last, List.of("old"))));
        ended.values().forEach(ledger -> verifyEnd(ledger, all.keySet(), last, appends));
        assertThat(VOLUME.list(root.resolve(Scratch.FOLDER))).containsExactly(BYSTANDER);
    }

    private void verifyEnd(Ledger ledger, Set<String> published, String last, boolean appends) {
        String label = edits.get(ledger.run().request().fingerprint()).label();
        Failure failure = ledger.ending().failure();
        if (failure == null) {
            assertThat(published.contains(label) || (!appends && number(last) > number(label)))
                    .as(label + " succeeded, so it is published")
                    .isTrue();
        } else if (failure.code() != FailureCode.RUN_ABORTED) {
            assertThat(failure.code()).as(failure.message()).isIn(FailureCode.BAD_DATA, FailureCode.DEADLINE_EXCEEDED);
            assertThat(published).as("failed, so not published").doesNotContain(label);
        }
    }

    private static int number(String label) {
        return Integer.parseInt("0" + label.replaceAll("\\D", ""));
    }

    private Map<String, List<String>> rowsByLabel(String sink) {
        Path folder = root.resolve(sink);
        return VOLUME.list(folder).stream()
                .flatMap(name -> VOLUME.read(folder.resolve(name)).lines())
                .sorted()
                .collect(groupingBy(row -> row.split(" ")[0]));
    }
}
