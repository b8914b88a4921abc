/**
 * The store in PostgreSQL, which any number of replicas serve together. Start at {@code PostgresStore}. A replica
 * writes through its {@code Seat}, sends calls' writes as one {@code CallBatch}, and learns of the others' by
 * {@code Hearing}.
 *
 * <p>Each replica has one writer. All the calls that are waiting go in one statement, which checks freezes, the
 * ledger's version, revocation, order, uses, budgets and {@code once} answers, spends them, links the records into the
 * replica's chain and commits.
 *
 * <p>An outcome takes one round trip, which it shares with later calls' decisions. {@code
 * plangate_store_round_trips_total} counts them.
 *
 * <p>A freeze, the end of a run, a replica's start or end, and each replica's tidying of budgets once a minute hold up
 * every writer for one short transaction.
 *
 * <p>A session's or run's first call on a replica takes one more round trip for each. A call whose run has read new
 * text through another replica takes three: refused as stale, the new pages, then judged again.
 */
@NullMarked
package dev.plangate.store.postgres;

import org.jspecify.annotations.NullMarked;
