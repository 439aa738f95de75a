package dev.dataflow.resources;

/** The labels and annotations of Dataflow. */
public final class Labels {
    /** What all of them start with. */
    public static final String PREFIX = "dataflow.dev/";

    /** The job's name, shortened if it is too long for a label. */
    public static final String JOB = "dataflow.dev/job";

    public static final String JOB_UID = "dataflow.dev/job-uid";
    public static final String RUN = "dataflow.dev/run";
    public static final String STAGE = "dataflow.dev/stage";
    public static final String GENERATION = "dataflow.dev/generation";
    public static final String TASK = "dataflow.dev/task";
    public static final String ATTEMPT = "dataflow.dev/attempt";

    /** Marks a second attempt that runs beside a slow one. */
    public static final String SPECULATIVE = "dataflow.dev/speculative";

    /** The claim that a pod mounts as its shared volume, shortened like {@link #JOB}. */
    public static final String CLAIM = "dataflow.dev/claim";

    /** An annotation with the job's whole name. */
    public static final String JOB_NAME = "dataflow.dev/job-name";

    /** An annotation of a job; each new value starts a new run. */
    public static final String RERUN = "dataflow.dev/rerun";

    private Labels() {}
}
