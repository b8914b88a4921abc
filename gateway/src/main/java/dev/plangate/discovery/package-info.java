/**
 * Finds servers for a need, opens them with nothing to steal, and attaches what an admin has approved.
 * {@link Discovery} shows one search from words to a tool, and a {@link Setback} ends one candidate's part in it.
 * {@link Attachments} keeps the approved ones running.
 *
 * <p>A registry matches names only, so the gateway reads its whole list and sends it no search words. Names, titles
 * and descriptions are ranked with BM25. Deleted entries are skipped, and deprecated ones come last.
 *
 * <p>First contact asks for the tools twice, and for prompts and instructions, and calls nothing. What a server listed
 * is reused for five minutes. If no tool fits, each server that could not be reviewed is replaced, once, by the next
 * in rank.
 *
 * <p>The tool whose name says the need and least besides is chosen; among near equals, the lowest tier wins.
 */
@NullMarked
package dev.plangate.discovery;

import org.jspecify.annotations.NullMarked;
