package dev.dataflow.core.explain;

import dev.dataflow.core.CompiledPlan;

/** The ways to show a plan. None shows the plan and finish tasks. */
public enum ExplainFormat {
    TEXT,
    JSON,
    DOT,
    MERMAID;

    public String render(CompiledPlan plan) {
        return switch (this) {
            case TEXT -> PlanText.of(plan);
            case JSON -> PlanJson.of(plan).toPrettyString() + "\n";
            case DOT -> PlanPicture.DOT.draw(plan);
            case MERMAID -> PlanPicture.MERMAID.draw(plan);
        };
    }
}
