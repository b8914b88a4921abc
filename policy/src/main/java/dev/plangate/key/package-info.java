/** The gateway's signing key and the keys derived from it. */
@NullMarked
package dev.plangate.key;

import org.jspecify.annotations.NullMarked;
