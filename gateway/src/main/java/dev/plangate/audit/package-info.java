/**
 * The audit log's records. {@code AuditRecords} and the other {@code …Records} classes make them, and
 * {@code SigningNotary} signs for a chain. {@code AuditVerifier} checks a log, and {@code Pruner} cuts off what has
 * expired.
 *
 * <p>Streams use the store as their queue, and look at it four times a second. Retention takes up to 2,000 records a
 * step: it verifies them, commits a signed {@code pruned} record that says where each chain stood, and only then
 * deletes them.
 */
@NullMarked
package dev.plangate.audit;

import org.jspecify.annotations.NullMarked;
