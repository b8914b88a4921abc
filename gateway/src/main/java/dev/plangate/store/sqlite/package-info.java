/** The embedded store: one SQLite file, one writer thread, and group commit. */
@NullMarked
package dev.plangate.store.sqlite;

import org.jspecify.annotations.NullMarked;
