/**
 * How a run ends. Its one decision is to publish or never to; once that is committed, publishing only rolls forward,
 * whoever carries it out. The outcome is committed before any scratch file is removed, and outlives them.
 */
@NullMarked
package dev.dataflow.runner.publish;

import org.jspecify.annotations.NullMarked;
