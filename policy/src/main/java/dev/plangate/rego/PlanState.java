package dev.plangate.rego;

/**
 * The step of an approved plan that covers a call.
 *
 * @param fixesEveryArgument each argument is fixed with {@code equals}, and none is optional
 */
public record PlanState(String plan, String step, boolean fixesEveryArgument) {}
