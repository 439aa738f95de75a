package dev.dataflow.model.spec;

/** The stated limits of a job. */
public final class Limits {
    public static final int STEPS = 200;
    public static final int NAME_LENGTH = 63;
    public static final int PATH_LENGTH = 1024;
    public static final int SQL_LENGTH = 65_536;
    public static final int PARALLELISM = 10_000;
    public static final int COLUMNS = 4096;
    public static final int PLAN_NODES = 2000;
    public static final int PLAN_EDGES = 4000;
    public static final int TAKE_ROWS = 100;
    public static final int WINDOWS_PER_ROW = 10_000;

    private Limits() {}
}
