/**
 * What the stores share. Start at {@code SqlStore}, which has the facets whose SQL both run. A facet submits each
 * {@code Write} through {@code Writes}; the one {@code Writer} commits them in batches, unless a {@code Shortcut} takes
 * them first. {@code Chain} links the audit records.
 */
@NullMarked
package dev.plangate.store.sql;

import org.jspecify.annotations.NullMarked;
