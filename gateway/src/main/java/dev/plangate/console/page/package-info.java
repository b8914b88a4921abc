/** Puts the queue into plain words and HTML. The templates, in {@code src/main/jte}, are compiled into this package. */
@NullMarked
package dev.plangate.console.page;

import org.jspecify.annotations.NullMarked;
