package dev.dataflow.runner.source.format;

/** What it is safe to conclude from how long a file has not changed. Each includes those before it. */
public enum Quiet {
    /** Nothing: only what is whole can be read. */
    WRITING,
    /** What is wrong with it will not be mended by the next few lines. */
    PAUSED,
    /** Its last line will get no line break. */
    FINISHED,
    /** What is cut short will stay so. */
    ABANDONED;

    boolean reaches(Quiet level) {
        return compareTo(level) >= 0;
    }
}
