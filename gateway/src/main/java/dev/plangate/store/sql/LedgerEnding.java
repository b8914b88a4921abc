package dev.plangate.store.sql;

import dev.plangate.store.RunRef;
import java.sql.SQLException;

/** Deletes a run's ledger, in the transaction that ends the run. */
@FunctionalInterface
public interface LedgerEnding {
    /** The ledgers that may end by themselves, up to a limit. It takes the time twice, and then that limit. */
    String IDLE = " FROM ledgers l WHERE keep_until < ?"
            + " AND NOT EXISTS (SELECT 1 FROM run_sessions s WHERE s.run = l.run)"
            + " AND NOT EXISTS (SELECT 1 FROM plans p WHERE p.agent = l.agent AND p.run = l.label"
            + " AND p.state IN ('pending', 'approved') AND p.expires_at > ?) LIMIT ?";

    void delete(Sql sql, RunRef run) throws SQLException;
}
