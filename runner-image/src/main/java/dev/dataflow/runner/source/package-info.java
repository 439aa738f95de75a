/** Where a job's rows come from. The plan task pins each source once; every task then reads its own share of it. */
@NullMarked
package dev.dataflow.runner.source;

import org.jspecify.annotations.NullMarked;
