/**
 * Copies the audit log to places outside the store, at least once and in order. Start at {@code Delivery}, which moves
 * it to one {@code Sink}.
 */
@NullMarked
package dev.plangate.audit.stream;

import org.jspecify.annotations.NullMarked;
