package dev.plangate.store.sql;

import java.util.List;

/** How one kind of database commits what the {@link Writer} hands it. Confined to the writer's thread. */
public interface Transactions {
    /** Completes every write's future, one way or the other. */
    void commit(List<Write<?>> batch);

    /** Writes what has gathered in memory, if it is time. No write is waiting. */
    void flushIfDue();

    /** Runs now and then, and often while the store is failing. It finds out whether the store works again. */
    void keepHouse();

    /** Whether writes take a {@link Shortcut}, so that an empty queue does not mean an idle store. */
    default boolean isBypassed() {
        return false;
    }

    /** The next commit is the last, so no write may take a {@link Shortcut} after it. */
    default void endBypass() {}
}
