package dev.dataflow.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.dataflow.cli.local.LocalRun;
import dev.dataflow.core.schedule.Decision;
import dev.dataflow.model.status.CheckpointStatus;
import dev.dataflow.model.status.JobStatus;
import dev.dataflow.model.status.Phase;
import dev.dataflow.model.status.StageStatus;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Shows how a run gets on: on a terminal as a bar for each stage, and elsewhere as a line for each transition. */
final class Progress implements LocalRun.Listener {
    private static final int BAR = 20;

    /** Lines are kept few, since those that scroll away cannot be drawn over. */
    private static final int MAX_STAGES = 12;

    /** Off a terminal, a stream gets a line at most this often. */
    private static final Duration LINE_PERIOD = Duration.ofSeconds(5);

    private final PrintWriter err;
    private final boolean terminal;
    private int linesDrawn;
    private @Nullable CheckpointStatus told;
    private Instant nextLine = Instant.MIN;

    Progress(PrintWriter err, boolean terminal) {
        this.err = err;
        this.terminal = terminal;
    }

    @Override
    public void update(JobStatus status, List<Decision.Transition> transitions) {
        StringBuilder text = new StringBuilder(linesDrawn > 0 ? "\033[" + linesDrawn + "F\033[J" : "");
        // The failure itself is printed once, as the command's error.
        transitions.stream()
                .filter(transition -> terminal
                        ? transition.warning() || transition.reason().equals("Draining")
                        : !Set.of("Succeeded", "Suspended").contains(transition.reason()))
                .filter(transition -> !transition.reason().equals(status.reason()))
                .forEach(transition ->
                        text.append(Terminal.printable(transition.message())).append('\n'));
        List<String> lines = new ArrayList<>();
        CheckpointStatus checkpoint = status.checkpoint();
        boolean over = status.phase() == Phase.SUCCEEDED
                || status.phase() == Phase.FAILED
                || status.phase() == Phase.SUSPENDED;
        if (checkpoint == null) {
            lines.addAll(terminal ? bars(requireNonNullElse(status.stages(), List.of())) : List.of());
        } else if (terminal
                || (!checkpoint.equals(told) && (over || Instant.now().isAfter(nextLine)))) {
            lines.add(line(checkpoint));
            told = checkpoint;
            nextLine = Instant.now().plus(LINE_PERIOD);
        }
        if (status.phase() == Phase.SUCCEEDED || (terminal && !over && checkpoint == null)) {
            String duration = requireNonNull(status.progress()).duration();
            lines.add((status.phase() == Phase.SUCCEEDED ? "Succeeded in " : "Running, ") + duration);
        }
        // With wrapping off, since a wrapped line could not be drawn over.
        lines.forEach(line ->
                text.append(terminal ? "\033[?7l" + line + "\033[?7h" : line).append('\n'));
        linesDrawn = terminal ? lines.size() : 0;
        err.print(text);
        err.flush();
    }

    private static String line(CheckpointStatus checkpoint) {
        return "checkpoint " + checkpoint.id() + ": " + checkpoint.rowsIn() + " rows in, " + checkpoint.rowsOut()
                + " out"
                + (checkpoint.lateRows() == 0 ? "" : ", " + checkpoint.lateRows() + " late")
                + (checkpoint.watermark() == null ? "" : ", watermark " + checkpoint.watermark())
                + (checkpoint.restarts() == 0 ? "" : ", restarts: " + checkpoint.restarts());
    }

    private static List<String> bars(List<StageStatus> stages) {
        long finished = stages.stream()
                .takeWhile(stage -> stage.phase() == Phase.SUCCEEDED)
                .count();
        return stages.stream()
                .skip(Math.max(0, Math.min(finished, stages.size() - MAX_STAGES)))
                .limit(MAX_STAGES)
                .map(Progress::bar)
                .toList();
    }

    private static String bar(StageStatus stage) {
        int done = BAR * stage.succeeded() / stage.tasks();
        int running = BAR * (stage.succeeded() + stage.running()) / stage.tasks() - done;
        String steps = String.join(", ", stage.steps());
        return String.format(
                Locale.ROOT,
                "stage %-3s [%s%s%s] %9s  %s",
                stage.name(),
                "#".repeat(done),
                ">".repeat(running),
                " ".repeat(BAR - done - running),
                stage.succeeded() + "/" + stage.tasks(),
                steps);
    }
}
