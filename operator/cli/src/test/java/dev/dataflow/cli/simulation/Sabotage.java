package dev.dataflow.cli.simulation;

/** Ways to break each invariant of the design, in its order, to show that the simulation would notice. */
enum Sabotage {
    NONE,
    /** A later commit replaces the first. */
    LAST_ATTEMPT_WINS(Story.STAGES, 251),
    /** A task whose input was computed again commits under its old name. */
    NAMES_ARE_REUSED,
    /** A restart loses the ledger, and the run's number with it. */
    OPERATOR_FORGETS,
    /** An edit, a deadline or a deletion does not wait for publishing. */
    NO_ROLLING_FORWARD,
    /** The outcome is removed with the scratch files. */
    OUTCOME_IS_REMOVED,
    /** The keys of results leave out the input. */
    INPUT_IS_NOT_PINNED,
    /** A name that a listing once lacked is not looked for again. */
    ABSENCE_IS_BELIEVED,
    /** A cleanup sweeps whatever is not its own. */
    CLEANUP_IS_WIDE,
    /** Consumers start while their producers still wait for room. */
    WAITING_HOLDS_ROOM,
    /** A lost pod is the user's fault. */
    FAILURES_HAVE_ONE_CLASS,
    /** A coordinator keeps its epoch's folder, and sees no later one. */
    NO_FENCE(Story.STREAM, 17),
    /** Whoever finds a checkpoint takes it for published. */
    NO_REPLAY(Story.STREAM, 13),
    /** Tasks start again under their old generations, and so meet the segments of their predecessors. */
    RESTART_KEEPS_GENERATION(Story.STREAM, 0);

    final Story story;

    /** Where the search for a seed that shows it starts, which only saves time. */
    final int firstSeed;

    Sabotage() {
        this(Story.STAGES, 0);
    }

    Sabotage(Story story, int firstSeed) {
        this.story = story;
        this.firstSeed = firstSeed;
    }
}
