/**
 * Serves people: the API and the pages of the console listener. No agent's credential works here.
 *
 * <p>Start at {@link ConsoleService}, which shows a request's path. Each job is a {@link Feature} that puts its routes
 * on {@link Mounts}, in a class named for the API or for the pages. Every failure becomes a {@link Problem}.
 * {@link ConsoleClient} is the command line's end of the API.
 */
@NullMarked
package dev.plangate.console;

import org.jspecify.annotations.NullMarked;
