/**
 * Finds servers for a need, opens them with nothing to steal, and attaches what an admin has approved.
 * {@link Discovery} shows one search from words to a tool, and a {@link Setback} ends one candidate's part in it.
 * {@link Attachments} keeps the approved ones running.
 */
@NullMarked
package dev.plangate.discovery;

import org.jspecify.annotations.NullMarked;
