package dev.dataflow.e2e;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.Tag;

/**
 * Marks a test that disturbs the whole cluster, or measures it. It runs in the namespace "default" while no other test
 * does. The others run in two processes, each with a namespace and a volume of its own.
 */
@Tag("alone")
@Retention(RetentionPolicy.RUNTIME)
@interface Alone {}
