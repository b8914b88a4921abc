package dev.plangate.gate;

import org.jspecify.annotations.Nullable;

/**
 * What came of subscribing to a resource.
 *
 * @param end ends the subscription, and must be run some time; null when there is none, and the answer says why
 */
public record Subscription(Answer answer, @Nullable Runnable end) {}
