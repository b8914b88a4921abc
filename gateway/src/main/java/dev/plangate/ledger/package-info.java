/**
 * Runs' provenance ledgers in memory, kept in step with the store. Start at {@code Ledgers}.
 *
 * <p>A call is judged from memory. Its admission transaction checks that no committed page was missing, and otherwise
 * the gateway reads what it lacks and judges again.
 */
@NullMarked
package dev.plangate.ledger;

import org.jspecify.annotations.NullMarked;
