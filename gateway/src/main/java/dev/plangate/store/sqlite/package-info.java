/**
 * The embedded store. Start at {@code SqliteStore}. {@code SqliteCalls} admits calls, {@code SqliteTransactions}
 * commits the writer's batches, and {@code Journalling} lets a busy gateway's calls commit on their own threads.
 *
 * <p>A start knows of lost commits from {@code plangate.lock}, which holds the log's newest position, on Linux and
 * until the machine restarts.
 */
@NullMarked
package dev.plangate.store.sqlite;

import org.jspecify.annotations.NullMarked;
