/**
 * What the gateway keeps across restarts, behind one asynchronous interface.
 *
 * <p>A call writes nothing to the index of audit search. A background thread summarises each 1,024 records as one
 * column for each filter, and a search reads the columns that it needs and then the records that it returns. Whatever
 * is not summarised yet is read from the log, so a search sees every committed record.
 */
@NullMarked
package dev.plangate.store;

import org.jspecify.annotations.NullMarked;
