package dev.dataflow.runner;

import dev.dataflow.model.Json;
import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.plan.Assignment;
import dev.dataflow.model.plan.Outline;
import dev.dataflow.model.plan.Pipeline;
import dev.dataflow.model.plan.PipelineStep;
import dev.dataflow.model.plan.StageOutput;
import dev.dataflow.model.plan.TaskId;
import dev.dataflow.model.report.Report;
import dev.dataflow.model.spec.Operation;
import dev.dataflow.model.spec.Step;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Runs every kind of task once, so that the JVM's AOT cache gets the classes that pods load. It also proves that a newly
 * built image works.
 */
public final class Rehearsal {
    private static final String STEPS = """
            [{"generate": {"rows": 100}},
             {"extend": "id % 7 AS k, 'a b' AS text, now() AS seen"},
             {"write": {"path": "parquet", "mode": "overwrite"}},
             {"read": {"path": "parquet"}},
             {"flatMap": "id, k, unnest(string_split(text, ' ')) AS word"},
             {"filter": "id > 1"},
             {"keyBy": "k, word"},
             {"aggregate": "count(*) AS n, sum(id) AS total, avg(id) AS mean"},
             {"sort": "n DESC, word"},
             {"write": {"path": "csv", "format": "csv", "mode": "overwrite"}},
             {"read": {"path": "csv"}},
             {"map": "word"},
             {"write": {"path": "text", "format": "text"}},
             {"read": {"path": "text"}},
             {"write": {"path": "json", "format": "json"}},
             {"read": {"path": "json"}},
             {"take": 3}]
            """;

    private final Path data;
    private int run;

    private Rehearsal(Path data) {
        this.data = data;
    }

    /** Takes a folder to work in. */
    public static void main(String[] args) {
        Rehearsal rehearsal = new Rehearsal(Path.of(args[0]));
        List<PipelineStep> steps = new ArrayList<>();
        for (Step step : Json.read(STEPS, Step[].class)) {
            List<String> above = steps.isEmpty() ? List.of() : List.of("s" + steps.size());
            steps.add(new PipelineStep("s" + (steps.size() + 1), above, null, step));
            if (Operation.of(step).get(0).role() == Operation.Role.SINK) {
                rehearsal.job(new Pipeline(List.copyOf(steps), Map.of()));
                steps.clear();
            }
        }
        rehearsal.attempt(new Assignment.Cleanup(Assignment.Cleanup.Scope.ALL, List.of(), List.of()));
    }

    /** Runs a pipeline without forks, with each of its operators as a stage of one task. */
    private void job(Pipeline pipeline) {
        run++;
        Report planned = attempt(new Assignment.Plan(
                pipeline, "UTC", false, new Assignment.ResultForm(1000, false), "", List.of(), null));
        List<Outline.Node> nodes = ((Report.Planned) planned).outline().nodes();
        for (Outline.Node node : nodes) {
            attempt(new Assignment.Compute(
                    new TaskId(node.id() + 1, 0),
                    output(node.id()).key(),
                    1,
                    0,
                    List.of(node.id()),
                    node.inputs().stream()
                            .map(link -> new Assignment.Input(link.id(), link.needs(), 2, output(link.from())))
                            .toList(),
                    nodes.stream()
                            .flatMap(reader -> reader.inputs().stream())
                            .filter(link -> link.from() == node.id())
                            .map(link -> new Assignment.Output(link.id(), link.needs(), 2))
                            .toList(),
                    null));
        }
        attempt(new Assignment.Finish(List.of(output(nodes.size() - 1))));
    }

    private StageOutput output(int node) {
        return new StageOutput(node + 1, "of-" + node, run, 1, 0, Map.of(), false);
    }

    private Report attempt(Assignment.Work work) {
        Assignment assignment = new Assignment(Assignment.VERSION, "rehearsal", run, "attempt", List.of(), work);
        Report report = new Main(data, Json.write(assignment)).run(data.resolve("termination-log"));
        if (report instanceof Report.Failed failed) {
            throw new DataflowException(failed.failure());
        }
        return report;
    }
}
