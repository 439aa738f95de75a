package dev.dataflow.model.plan;

import java.util.Map;

/**
 * Digests of all that a run's rows depend on: SQL, pinned inputs, the runner and its settings. Rows that one run has
 * committed under a key serve any other run with that key.
 *
 * @param nodes by id
 * @param links by id; those that carry the same rows, spread alike, have the same key
 */
public record ResultKeys(Map<Integer, String> nodes, Map<Integer, String> links) {}
