/** Serves people: the API and the pages of the console listener. No agent's credential works here. */
@NullMarked
package dev.plangate.console;

import org.jspecify.annotations.NullMarked;
