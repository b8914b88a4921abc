/**
 * The embedded store: one SQLite file, one writer thread, and group commit.
 *
 * <p>A start knows of lost commits from {@code plangate.lock}, which holds the log's newest position, on Linux and
 * until the machine restarts.
 */
@NullMarked
package dev.plangate.store.sqlite;

import org.jspecify.annotations.NullMarked;
