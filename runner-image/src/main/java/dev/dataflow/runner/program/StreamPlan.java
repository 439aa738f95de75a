package dev.dataflow.runner.program;

import java.util.List;

/**
 * What a stream's program has beside its operators.
 *
 * @param checkpoints the folder for them
 * @param backfills what names the bounded inputs whose rows join the stream once, at its start
 */
public record StreamPlan(String checkpoints, List<String> backfills) {}
