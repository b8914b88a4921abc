/**
 * Puts what the console shows into plain words and HTML. {@link Html} renders a template with a {@link Frame}. The
 * templates, in {@code src/main/jte}, are compiled into this package, and its other classes work things out for them.
 */
@NullMarked
package dev.plangate.console.page;

import org.jspecify.annotations.NullMarked;
