/**
 * Grants, deny lists and budgets. Start at {@code PolicyRules}, which reads them and gives the {@code Access} of one
 * agent to one tool: the data that Rego judges a call by. {@code Allowance} is the same for calls that have not been
 * made, and {@code Budgets} says which counters a call is charged to.
 */
@NullMarked
package dev.plangate.grant;

import org.jspecify.annotations.NullMarked;
