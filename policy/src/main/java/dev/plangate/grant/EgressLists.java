package dev.plangate.grant;

import dev.plangate.decision.Agent;
import dev.plangate.decision.Reason;
import dev.plangate.decision.ReasonCode;
import dev.plangate.document.SafeText;
import dev.plangate.facts.EgressPattern;
import dev.plangate.facts.UrlReading;
import java.util.List;
import java.util.Optional;

/** What the rules say of a connection that belongs to no call. */
public final class EgressLists {
    private EgressLists() {}

    /** The {@code egress} of every grant to this agent. */
    public static List<EgressPattern> granted(PolicyRules rules, Agent agent) {
        return rules.grants().stream()
                .filter(grant -> grant.isFor(agent))
                .flatMap(grant -> grant.egressOf(agent).stream())
                .distinct()
                .toList();
    }

    /** Of the first denied pattern that covers the place. */
    public static Optional<Reason> denial(PolicyRules rules, UrlReading place) {
        List<EgressPattern> denied = rules.deny().egress();
        for (int i = 0; i < denied.size(); i++) {
            EgressPattern pattern = denied.get(i);
            if (pattern.denies(place)) {
                return Optional.of(ReasonCode.EGRESS_DENIED
                        .because("The denied pattern " + SafeText.quote(pattern.text()) + " covers "
                                + place.hostAndPort() + ". No list lifts this; leave that host alone.")
                        .under(DenyLists.rule("egress", i)));
            }
        }
        return Optional.empty();
    }
}
