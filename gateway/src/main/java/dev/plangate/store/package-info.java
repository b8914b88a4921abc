/**
 * What the gateway keeps across restarts. Start at {@code Store}, one asynchronous interface whose facets keep the same
 * rules; {@code CallStore} is the one on a call's path. It is implemented in {@code sqlite} and {@code postgres}, which
 * share {@code sql}.
 *
 * <p>A call writes nothing to the index of audit search. A background thread summarises each 1,024 records as one
 * column for each filter, and a search reads the columns that it needs and then the records that it returns. Whatever
 * is not summarised yet is read from the log, so a search sees every committed record.
 */
@NullMarked
package dev.plangate.store;

import org.jspecify.annotations.NullMarked;
