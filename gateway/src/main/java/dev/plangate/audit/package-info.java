/**
 * The audit log's records: how they are written, signed, read and verified.
 *
 * <p>Streams use the store as their queue, and look at it four times a second. Retention takes up to 2,000 records a
 * step: it verifies them, commits a signed {@code pruned} record that says where each chain stood, and only then
 * deletes them.
 */
@NullMarked
package dev.plangate.audit;

import org.jspecify.annotations.NullMarked;
