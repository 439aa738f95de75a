package dev.dataflow.runner.task;

import dev.dataflow.runner.duckdb.Database;
import java.util.ArrayList;
import java.util.List;

/** One turn's way through a chain: the relations that have rows in it, and what is left to do when all are read. */
final class Pass {
    private final Engine.Turn turn;
    private final Relations relations;
    private final List<Runnable> checks = new ArrayList<>();
    private final List<Runnable> afterwards = new ArrayList<>();

    Pass(Engine.Turn turn, Database database) {
        this.turn = turn;
        this.relations = new Relations(database);
    }

    Engine.Turn turn() {
        return turn;
    }

    Relations relations() {
        return relations;
    }

    /** Adds a check that must pass before anything that was computed in the turn is committed. */
    void require(Runnable check) {
        checks.add(check);
    }

    void check() {
        checks.forEach(Runnable::run);
    }

    /** Puts off a change to a table, since a relation that reads it is computed only when a sink or an exchange asks. */
    void afterwards(Runnable change) {
        afterwards.add(change);
    }

    void end() {
        check();
        afterwards.forEach(Runnable::run);
        relations.dropTables();
    }
}
