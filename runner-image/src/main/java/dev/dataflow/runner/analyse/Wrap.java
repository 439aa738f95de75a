package dev.dataflow.runner.analyse;

/** A SELECT that lacks only what it reads. */
interface Wrap {
    Wrap NONE = from -> "SELECT * FROM " + from;

    /** The SELECT over a table's name or a subquery in brackets. */
    String over(String from);

    default String around(String query) {
        return isNone() ? query : over("(" + query + ")");
    }

    default Wrap then(Wrap next) {
        if (isNone() || next.isNone()) {
            return isNone() ? next : this;
        }
        return from -> next.around(over(from));
    }

    default boolean isNone() {
        return this == NONE;
    }
}
