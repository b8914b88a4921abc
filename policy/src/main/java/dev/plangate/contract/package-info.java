/** What the gateway holds true of a tool. */
@NullMarked
package dev.plangate.contract;

import org.jspecify.annotations.NullMarked;
