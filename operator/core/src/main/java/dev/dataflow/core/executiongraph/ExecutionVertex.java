package dev.dataflow.core.executiongraph;

import dev.dataflow.model.plan.TaskId;
import java.util.List;

/** One task, and the partitions that it reads. */
public record ExecutionVertex(TaskId id, List<ExecutionEdge> inputs) {}
