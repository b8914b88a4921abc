package dev.plangate.inbound;

import dev.plangate.decision.Agent;
import dev.plangate.protocol.Message;
import dev.plangate.protocol.RawObject;
import java.util.function.Predicate;

/** One of a server's lists has changed. {@code isUser} tells the agents that have any grant on that server. */
record ListChange(String server, String method, Predicate<Agent> isUser) {
    boolean concerns(Agent agent, String endpoint) {
        return (endpoint.equals(Endpoints.ALL) || endpoint.equals(Endpoints.of(server))) && isUser.test(agent);
    }

    Message.Notification notification() {
        return new Message.Notification(method, RawObject.EMPTY);
    }
}
