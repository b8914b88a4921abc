/** What the gateway keeps across restarts, behind one asynchronous interface. */
@NullMarked
package dev.plangate.store;

import org.jspecify.annotations.NullMarked;
