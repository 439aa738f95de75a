package dev.dataflow.core.explain;

import dev.dataflow.core.CompiledPlan;
import dev.dataflow.core.jobgraph.JobVertex;
import dev.dataflow.core.streamgraph.StreamEdge;
import java.util.Locale;

/**
 * The syntax of a picture of a plan: a box for each stage, around its StreamGraph nodes. Step names hold no quotes or
 * brackets, so they need no escaping.
 */
record PlanPicture(String head, String openStage, String node, String closeStage, String edge, String tail) {
    static final PlanPicture DOT = new PlanPicture(
            "digraph plan {\n  rankdir=LR;\n  node [shape=box, style=rounded];\n",
            "  subgraph cluster_%d {\n    label=\"%s\";\n",
            "    n%d [label=\"%s\"];\n",
            "  }\n",
            "  n%d -> n%d [label=\"%s\"];\n",
            "}\n");

    static final PlanPicture MERMAID = new PlanPicture(
            "flowchart LR\n",
            "  subgraph stage%d[\"%s\"]\n",
            "    n%d(\"%s\")\n",
            "  end\n",
            "  n%1$d -- %3$s --> n%2$d\n",
            "");

    String draw(CompiledPlan plan) {
        StringBuilder text = new StringBuilder(head);
        for (JobVertex vertex : plan.jobGraph().vertices()) {
            text.append(String.format(
                    Locale.ROOT, openStage, vertex.id(), "stage " + vertex.id() + " x" + vertex.parallelism()));
            vertex.nodes().forEach(member -> text.append(String.format(Locale.ROOT, node, member.id(), member.name())));
            text.append(closeStage);
        }
        for (StreamEdge flow : plan.streamGraph().edges()) {
            text.append(String.format(Locale.ROOT, edge, flow.from(), flow.to(), flow.partitioner()));
        }
        return text.append(tail).toString();
    }
}
