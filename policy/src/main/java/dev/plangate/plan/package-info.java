/** Signed plans: how they are written, signed and verified, and which calls they cover. */
@NullMarked
package dev.plangate.plan;

import org.jspecify.annotations.NullMarked;
