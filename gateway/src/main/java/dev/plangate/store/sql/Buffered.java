package dev.plangate.store.sql;

import java.sql.SQLException;

/**
 * State that is held in memory and joins transactions. One thread at a time runs these methods: the writer, or a caller
 * that commits by a {@link Shortcut}.
 */
public interface Buffered {
    /** Whether it wants a transaction even if no operation is waiting. */
    boolean isDue();

    /** The last step of every transaction. */
    void flush(Sql sql) throws SQLException;

    void committed();

    void rolledBack();
}
