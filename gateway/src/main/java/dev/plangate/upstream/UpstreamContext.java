package dev.plangate.upstream;

import dev.plangate.config.Limits;
import dev.plangate.http.Connector;
import dev.plangate.io.Body;
import dev.plangate.io.BufferBudget;
import dev.plangate.io.EventLoops;
import dev.plangate.io.Workers;
import dev.plangate.protocol.MessageParser;
import java.util.Map;

/** What all servers' sessions share. {@code environment} is the gateway's own. */
public record UpstreamContext(
        EventLoops loops,
        Connector connector,
        Workers workers,
        BufferBudget budget,
        MessageParser parser,
        Limits limits,
        Map<String, String> environment) {

    Body newResultBody() {
        return new Body(limits.resultBytes(), budget.forResult());
    }
}
