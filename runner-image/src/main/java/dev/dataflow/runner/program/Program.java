package dev.dataflow.runner.program;

import dev.dataflow.model.plan.Outline;
import dev.dataflow.model.plan.Partitioner;
import dev.dataflow.model.plan.ResultKeys;
import dev.dataflow.runner.sink.SinkTarget;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that a run computes.
 *
 * @param build the runner that made it; no other may run it, since hashes and aggregate states differ between builds
 * @param now the instant that the run's SQL sees
 * @param operators with their ids as positions
 * @param keys none if the job runs whole in its plan task
 * @param stream if a source is unbounded
 */
public record Program(
        String build,
        String timeZone,
        String now,
        List<Operator> operators,
        ResultKeys keys,
        @Nullable StreamPlan stream) {
    /** The name of what a task writes for a link. Links that want the same rows laid out alike share it. */
    public String exchange(int link, Partitioner partitioner, int buckets) {
        return keys.links().get(link) + "-" + partitioner + "-" + buckets;
    }

    public Outline outline() {
        return new OperatorGraph(operators).outline();
    }

    public List<SinkTarget> sinks() {
        return operators.stream()
                .flatMap(operator ->
                        operator.body() instanceof Body.Write write ? Stream.of(write.target()) : Stream.empty())
                .toList();
    }

    /** The operator that a link leads to. */
    public Operator consumerOf(int link) {
        return operators.stream()
                .filter(operator -> operator.feeds().stream().anyMatch(feed -> feed.link() == link))
                .findFirst()
                .orElseThrow();
    }
}
