package dev.dataflow.runner.stream;

import static java.util.Objects.requireNonNull;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.plan.Assignment;
import dev.dataflow.model.report.StreamProgress;
import dev.dataflow.runner.checkpoint.Checkpoint;
import dev.dataflow.runner.checkpoint.Checkpoints;
import dev.dataflow.runner.commit.Commits;
import dev.dataflow.runner.program.Body;
import dev.dataflow.runner.program.EventTime;
import dev.dataflow.runner.program.Operator;
import dev.dataflow.runner.program.Program;
import dev.dataflow.runner.sink.SinkTarget;
import dev.dataflow.runner.volume.Volume;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Decides whether a stream goes on from the last checkpoint, starts at its beginning, or may do neither. */
record Resumption(Program program, Checkpoints checkpoints, Volume volume) {
    private static final int NAME_LENGTH = 8;

    /**
     * Completes the last checkpoint's publishing, and gives what to go on from. At a stream's start that has no folder
     * for its states.
     *
     * @param self names the job and its run
     */
    Checkpoint start(String self, Assignment.Coordinate work) {
        String rerun = work.rerun();
        Optional<Checkpoint> last = checkpoints.latest();
        long found = last.map(Checkpoint::id).orElse(0L);
        if (found < work.checkpoint()) {
            throw cannotGoOn(
                    work.checkpoint(),
                    "that is gone from " + requireNonNull(program.stream()).checkpoints());
        }
        Optional<String> misfit = last.flatMap(checkpoint -> checkpoints
                .publish(checkpoint)
                .map(file -> "its file " + file + " was removed before it was published")
                .or(() -> misfit(checkpoint, self)));
        if (misfit.isPresent()
                && (rerun == null || rerun.equals(last.orElseThrow().origin().rerun()))) {
            throw cannotGoOn(found, misfit.get());
        }
        Checkpoint start = last.filter(checkpoint -> misfit.isEmpty()).orElseGet(() -> beginning(found));
        for (SinkTarget sink : program.sinks()) {
            if (!start.origin().sinks().contains(sink.folder())) {
                sink.checkMode(true, volume);
            }
        }
        return start;
    }

    private static DataflowException cannotGoOn(long checkpoint, String why) {
        return new DataflowException(
                FailureCode.RERUN_REQUIRED,
                "the stream cannot go on from checkpoint " + checkpoint + ", since " + why
                        + ". To start again from the beginning of its input, which publishes its rows anew, give the"
                        + " annotation dataflow.dev/rerun a new value; a sink must then be empty, unless it has mode: append");
    }

    private static Checkpoint beginning(long after) {
        return new Checkpoint(
                after,
                0,
                new Checkpoint.Origin(Commits.newId().substring(0, NAME_LENGTH), "", null, List.of(), List.of()),
                Map.of(),
                Map.of(),
                -EventTime.END,
                "",
                List.of(),
                StreamProgress.Counts.NONE,
                false);
    }

    private Optional<String> misfit(Checkpoint checkpoint, String self) {
        if (checkpoint.ended()) {
            return Optional.of("it had come to its end there")
                    .filter(why -> !self.equals(checkpoint.origin().run()));
        }
        Map<String, Checkpoint.SavedState> saved = new HashMap<>(checkpoint.states());
        for (Operator operator : program.operators()) {
            if (operator.body() instanceof Body.Stateful stateful) {
                Checkpoint.SavedState state = saved.remove(stateful.state().key());
                if (state == null) {
                    return Optional.of(
                            "step " + operator.step() + " is new or has changed, and would lack the rows so far");
                }
                if (!state.shape().equals(stateful.state().shape())) {
                    return Optional.of("the columns that step " + operator.step()
                            + " reads have other types now, or another order, or DuckDB's version has changed");
                }
                if (!isIntact(state, checkpoints.stateFolder(checkpoint.stateFolder()))) {
                    return Optional.of("the saved rows of step " + operator.step() + " are gone or damaged");
                }
            }
        }
        if (!saved.isEmpty()) {
            return Optional.of("it holds rows of a window or a distinct that the job no longer has");
        }
        return requireNonNull(program.stream()).backfills().stream()
                .filter(input -> !checkpoint.origin().backfills().contains(input))
                .findFirst()
                .map(input -> "the bounded rows of " + input + " can join it only at its start")
                .or(() -> rereader(checkpoint.inputs()));
    }

    /** A source that is new, or has taken another's place, starts at its beginning, where rows may have been read already. */
    private Optional<String> rereader(Map<String, Checkpoint.Input> saved) {
        Map<String, Operator> sources = StreamInputs.byName(program);
        for (Map.Entry<String, Operator> source : sources.entrySet()) {
            String place = StreamInputs.sourceOf(source.getValue()).place();
            for (Map.Entry<String, Checkpoint.Input> read : saved.entrySet()) {
                boolean overlap = place.startsWith(read.getValue().place())
                        || read.getValue().place().startsWith(place);
                if (overlap && !(saved.containsKey(source.getKey()) && sources.containsKey(read.getKey()))) {
                    return Optional.of("step " + source.getValue().step()
                            + " could read rows again that a source has read before the edit");
                }
            }
        }
        return Optional.empty();
    }

    private boolean isIntact(Checkpoint.SavedState state, Path folder) {
        return state.parts().stream().allMatch(part -> part.isIntact(folder, volume));
    }
}
