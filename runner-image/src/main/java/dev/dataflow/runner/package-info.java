/** All that runs in a task's pod. The runner knows SQL and files, and never calls the Kubernetes API. */
@NullMarked
package dev.dataflow.runner;

import org.jspecify.annotations.NullMarked;
