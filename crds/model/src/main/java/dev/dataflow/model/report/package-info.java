/** What a task says when it ends, and how that travels from a pod to the operator. */
@NullMarked
package dev.dataflow.model.report;

import org.jspecify.annotations.NullMarked;
