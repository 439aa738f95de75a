package dev.dataflow.model.plan;

/** One task of one stage. Stages of the plan count from 1; the other numbers are the run's own tasks. */
public record TaskId(int stage, int index) {
    public static final TaskId PLAN = new TaskId(0, 0);
    public static final TaskId FINISH = new TaskId(-1, 0);
    public static final TaskId CLEANUP = new TaskId(-2, 0);

    /** The stage as it stands in labels, pod names and messages. */
    public String stageName() {
        return switch (stage) {
            case 0 -> "plan";
            case -1 -> "finish";
            case -2 -> "cleanup";
            default -> Integer.toString(stage);
        };
    }

    @Override
    public String toString() {
        return stage > 0 ? "task " + index + " of stage " + stage : "the " + stageName() + " task";
    }
}
