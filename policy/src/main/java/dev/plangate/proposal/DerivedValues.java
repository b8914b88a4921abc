package dev.plangate.proposal;

import dev.plangate.card.Bound;
import dev.plangate.facts.Call;
import dev.plangate.facts.EgressPattern;
import dev.plangate.grant.Allowance;
import dev.plangate.provenance.Finding;
import dev.plangate.provenance.Ledger;
import dev.plangate.provenance.Tracer;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Finds a step that only reads, and fixes a target which its call would be stopped for. An unattended approval vouches
 * for no value, so only a person's can help such a step.
 */
final class DerivedValues {
    private DerivedValues() {}

    static boolean needAPerson(Reach reach, @Nullable Ledger ledger) {
        Allowance grant = reach.ground().grant();
        if (ledger == null
                || grant == null
                || !grant.unattended()
                || grant.allowsDerived()
                || reach.gravest().isMutating()) {
            return false;
        }
        for (Bound bound : reach.bounds()) {
            List<JsonNode> options = Constraints.options(bound.constraint());
            if (options == null
                    || bound.role() == null
                    || !bound.role().isTarget()
                    || grant.arguments().pins(bound.argument())) {
                continue;
            }
            for (JsonNode value : options) {
                Call call = reach.ground().trial(bound.argument(), value);
                if (Tracer.trace(ledger, call, argument -> false, false).findings().stream()
                        .anyMatch(finding -> stops(finding, grant))) {
                    return true;
                }
            }
        }
        return false;
    }

    /** As {@code flow.rego} has it for a tool that only reads. */
    private static boolean stops(Finding finding, Allowance grant) {
        return switch (finding.kind()) {
            case TARGET -> true;
            case HOST ->
                grant.egress().stream()
                        .noneMatch(granted -> granted.kind() == EgressPattern.Kind.HOST
                                && granted.host().equals(finding.matched()));
            default -> false;
        };
    }
}
