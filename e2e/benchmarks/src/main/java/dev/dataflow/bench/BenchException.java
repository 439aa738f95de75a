package dev.dataflow.bench;

/** Ends the benchmark with a message that needs no stack trace. */
final class BenchException extends RuntimeException {
    BenchException(String message) {
        super(message);
    }

    BenchException(String message, Throwable cause) {
        super(message, cause);
    }
}
