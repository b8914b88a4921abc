/** Which tools the servers offer, and which of those definitions are pinned. */
@NullMarked
package dev.plangate.catalog;

import org.jspecify.annotations.NullMarked;
