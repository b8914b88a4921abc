package dev.plangate.facts;

import dev.plangate.decision.Reason;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/**
 * All that a call's arguments point at.
 *
 * @param unreadable a refusal for each value that cannot be read as its role; the call must not run unless it is empty
 */
public record Facts(
        List<PathFact> paths,
        List<UrlFact> urls,
        List<RecipientFact> recipients,
        List<CommandFact> commands,
        List<ResourceFact> resources,
        List<AmountFact> amounts,
        List<Reason> unreadable) {

    public static final Facts NONE =
            new Facts(List.of(), List.of(), List.of(), List.of(), List.of(), List.of(), List.of());

    /** Of places alone, to hold against the deny lists and the gateway's own targets. */
    public static Facts ofPlaces(List<PathFact> paths, List<UrlFact> urls) {
        return new Facts(paths, urls, List.of(), List.of(), List.of(), List.of(), List.of());
    }

    /** Every target, command and amount. */
    public List<Fact> all() {
        List<Fact> all = new ArrayList<>(paths);
        all.addAll(urls);
        all.addAll(recipients);
        all.addAll(commands);
        all.addAll(resources);
        all.addAll(amounts);
        return all;
    }

    /** Bounded in size, with secrets masked. */
    public ObjectNode toAuditJson() {
        return AuditedFacts.toJson(this);
    }
}
