/**
 * The operator's process: a reconciler that shows each DataflowJob's pods to the scheduler, stores its ledger and
 * carries out its decisions. It mounts no data volume and runs no SQL.
 */
@NullMarked
package dev.dataflow.controller;

import org.jspecify.annotations.NullMarked;
