/**
 * Reads a stranger's text as a model would, through its disguises, in time that is linear in its length. Start at
 * {@code Phrasebook}: the text is {@code Folded}, split into {@code Words}, and held against each {@code Phrase}.
 * {@code Evidence} cuts what a report may show.
 */
@NullMarked
package dev.plangate.review.text;

import org.jspecify.annotations.NullMarked;
