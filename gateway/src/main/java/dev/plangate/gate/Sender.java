package dev.plangate.gate;

import dev.plangate.decision.Agent;
import org.jspecify.annotations.Nullable;

/**
 * Who sent a request, and where.
 *
 * @param run the label in {@code Plangate-Run}
 * @param server the one server of its endpoint; null at the endpoint that serves them all
 * @param planToken the value of {@code Plangate-Plan}
 */
public record Sender(
        Agent agent,
        @Nullable String run,
        String session,
        @Nullable String server,
        @Nullable String planToken) {

    @Override
    public String toString() {
        return "Sender[" + agent.name() + "]";
    }
}
