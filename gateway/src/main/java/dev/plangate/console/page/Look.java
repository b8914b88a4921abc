package dev.plangate.console.page;

/**
 * How a state is shown, as a badge.
 *
 * @param tone a class of the style sheets
 * @param icon a name that {@link Icons} knows
 */
record Look(String label, String tone, String icon) {}
