package dev.plangate.gate;

import dev.plangate.config.Configuration;
import dev.plangate.config.ServerSettings;
import dev.plangate.decision.ReasonCode;
import dev.plangate.document.SafeText;
import dev.plangate.facts.ProtectedTargets;
import dev.plangate.io.Futures;
import dev.plangate.plan.PlanVerifier;
import dev.plangate.rego.PolicyEngine;
import dev.plangate.rego.PolicyInput;
import dev.plangate.rego.Verdict;
import dev.plangate.upstream.Upstream;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * All that a request is judged by, apart from the pins. One judging sees one of these.
 *
 * @param upstreams by server, in the configuration's order
 * @param policyRevision names the Rego and the rules in audit records
 */
public record Rules(
        Configuration configuration,
        Map<String, Upstream> upstreams,
        Grants grants,
        ProtectedTargets protectedTargets,
        PlanVerifier verifier,
        PolicyEngine engine,
        String policyRevision) {

    ServerSettings settings(String server) {
        return Objects.requireNonNull(configuration.servers().get(server));
    }

    Upstream upstream(String server) {
        return Objects.requireNonNull(upstreams.get(server));
    }

    /** The servers at this sender's endpoint that its agent has any grant on. */
    Stream<String> serversFor(Sender sender) {
        return (sender.server() == null ? upstreams.keySet().stream() : Stream.of(sender.server()))
                .filter(server -> grants.on(sender.agent(), server).any());
    }

    /** A failure of the engine, for whatever cause, is a {@link Refusal}; so is a denial. */
    CompletableFuture<Verdict> evaluate(PolicyInput input) {
        return engine.evaluate(input).handle((verdict, failure) -> {
            if (failure != null) {
                throw Refusal.deny(ReasonCode.POLICY_ERROR.because("The policy gave no verdict: "
                        + SafeText.visible(Futures.describe(failure))
                        + ". Try again; if this lasts, tell the gateway's operator."));
            }
            Refusal.denyIfAny(verdict.denials());
            return verdict;
        });
    }
}
