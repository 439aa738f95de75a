package dev.dataflow.core.explain;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dataflow.core.CompiledPlan;
import dev.dataflow.core.executiongraph.ExecutionGraph;
import dev.dataflow.core.executiongraph.Stage;
import dev.dataflow.core.jobgraph.JobVertex;
import dev.dataflow.core.streamgraph.StreamEdge;
import dev.dataflow.core.streamgraph.StreamGraph;
import dev.dataflow.core.streamgraph.StreamNode;

/** A plan for programs to read. Its field names are part of the product's contract. */
final class PlanJson {
    private PlanJson() {}

    static ObjectNode of(CompiledPlan plan) {
        ObjectNode json = JsonNodeFactory.instance.objectNode();
        streamGraph(plan.streamGraph(), json.putObject("streamGraph"));
        ArrayNode vertices = json.putObject("jobGraph").putArray("vertices");
        for (JobVertex vertex : plan.jobGraph().vertices()) {
            ObjectNode entry = vertices.addObject().put("id", vertex.id()).put("name", vertex.name());
            vertex.steps().forEach(entry.putArray("steps")::add);
            entry.put("parallelism", vertex.parallelism());
        }
        ExecutionGraph tasks = plan.executionGraph();
        json.putObject("executionGraph")
                .put("tasks", tasks.tasks())
                .put("regions", tasks.regions())
                .put("edges", tasks.edges());
        ArrayNode stages = json.putArray("stages");
        for (Stage stage : plan.stages()) {
            ObjectNode entry = stages.addObject()
                    .put("id", stage.id())
                    .put("kind", stage.kind().toString());
            stage.parents().forEach(entry.putArray("parents")::add);
            entry.put("tasks", stage.jobVertex().parallelism());
        }
        return json.put("runsInFirstPod", plan.whole());
    }

    private static void streamGraph(StreamGraph graph, ObjectNode json) {
        ArrayNode nodes = json.putArray("nodes");
        for (StreamNode node : graph.nodes()) {
            ObjectNode entry = nodes.addObject()
                    .put("name", node.name())
                    .put("step", node.operator().step())
                    .put("kind", node.operator().kind().toString())
                    .put("parallelism", node.parallelism());
            if (node.operator().note() != null) {
                entry.put("note", node.operator().note());
            }
        }
        ArrayNode edges = json.putArray("edges");
        for (StreamEdge edge : graph.edges()) {
            edges.addObject()
                    .put("from", graph.node(edge.from()).name())
                    .put("to", graph.node(edge.to()).name())
                    .put("partitioner", edge.partitioner().toString());
        }
    }
}
