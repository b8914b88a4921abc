/** The audit log's records: how they are written, signed, read and verified. */
@NullMarked
package dev.plangate.audit;

import org.jspecify.annotations.NullMarked;
