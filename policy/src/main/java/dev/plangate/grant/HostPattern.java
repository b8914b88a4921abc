package dev.plangate.grant;

import dev.plangate.decision.Agent;
import dev.plangate.document.Field;
import dev.plangate.document.Json;
import dev.plangate.document.WireNames;
import dev.plangate.facts.EgressPattern;
import dev.plangate.facts.UnreadableException;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** An entry of a grant's {@code egress}, which is parsed for each agent because it may hold placeholders. */
record HostPattern(String written) {

    static HostPattern read(Field field) {
        HostPattern pattern = new HostPattern(Texts.nonEmpty(field));
        try {
            pattern.parseFor(Placeholder.SAMPLE);
        } catch (UnreadableException e) {
            throw field.error(e.getMessage());
        }
        return pattern;
    }

    /** Empty when the agent's values make no host name. */
    Optional<EgressPattern> bind(Agent agent) {
        try {
            return parseFor(agent);
        } catch (UnreadableException e) {
            return Optional.empty();
        }
    }

    private Optional<EgressPattern> parseFor(Agent agent) {
        return Placeholder.fill(written, agent, Placeholder::asHostLabel).map(EgressPattern::parse);
    }

    static ObjectNode toJson(EgressPattern pattern) {
        ObjectNode json = Json.object()
                .put("written", pattern.text())
                .put("kind", WireNames.of(pattern.kind()))
                .put("host", pattern.host());
        pattern.ports().forEach(json.putArray("ports")::add);
        return json;
    }
}
