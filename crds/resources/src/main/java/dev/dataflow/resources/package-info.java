/** The Kubernetes resources of Dataflow, and the names that it puts on other objects. */
@NullMarked
package dev.dataflow.resources;

import org.jspecify.annotations.NullMarked;
