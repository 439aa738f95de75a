package dev.dataflow.runner.analyse;

/** A plan has a shape that is not read into primitives. Its step runs in one task, and the message says why. */
final class NotSpreadable extends RuntimeException {
    NotSpreadable(String reason) {
        super(reason, null, false, false);
    }
}
