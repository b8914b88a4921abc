package dev.plangate.gate;

import dev.plangate.approval.PlanRules;
import dev.plangate.catalog.Edition;
import dev.plangate.config.AgentSettings;
import dev.plangate.config.Configuration;
import dev.plangate.config.ServerSettings;
import dev.plangate.decision.Agent;
import dev.plangate.decision.ReasonCode;
import dev.plangate.document.SafeText;
import dev.plangate.facts.ProtectedTargets;
import dev.plangate.grant.Mode;
import dev.plangate.identity.AccessToken;
import dev.plangate.identity.Directory;
import dev.plangate.io.Futures;
import dev.plangate.plan.PlanVerifier;
import dev.plangate.rego.Occasion;
import dev.plangate.rego.Policy;
import dev.plangate.rego.PolicyInput;
import dev.plangate.rego.Verdict;
import dev.plangate.upstream.Upstream;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that a request is judged by. One judging sees one of these; a reload puts another in its place.
 *
 * @param upstreams by server, in the configuration's order
 * @param consoleLink where people are sent
 */
public record Rules(
        Configuration configuration,
        Directory directory,
        Map<String, Upstream> upstreams,
        Edition catalog,
        Grants grants,
        ProtectedTargets protectedTargets,
        PlanVerifier verifier,
        Policy policy,
        String consoleLink) {

    public String policyRevision() {
        return policy.revision();
    }

    public PlanRules forPlans() {
        return new PlanRules(configuration, catalog, protectedTargets, verifier);
    }

    /** The sender with its agent as these rules have it. Null when its key or token is no longer that agent's. */
    @Nullable
    Sender recognise(Sender sender) {
        AccessToken token = sender.token();
        if (token != null) {
            return token.agentUnder(configuration.oidc())
                    .map(agent -> agent.equals(sender.agent()) ? sender : sender.as(agent))
                    .orElse(null);
        }
        AgentSettings now = configuration.agents().get(sender.agent().name());
        if (now == null || !now.key().sha256().equals(sender.key().sha256())) {
            return null;
        }
        return now.agent().equals(sender.agent()) ? sender : sender.as(now.agent());
    }

    /** Whether this agent, which may have been met under earlier rules, has any grant on a server of this name. */
    boolean grantsAny(Agent earlier, String server) {
        AgentSettings listed = configuration.agents().get(earlier.name());
        return (listed != null || earlier.hasToken())
                && upstreams.containsKey(server)
                && grants.on(listed != null ? listed.agent() : earlier, server).any();
    }

    ServerSettings settings(String server) {
        return Objects.requireNonNull(configuration.servers().get(server));
    }

    Upstream upstream(String server) {
        return Objects.requireNonNull(upstreams.get(server));
    }

    /** The servers at this sender's endpoint that its agent has any grant on. */
    Stream<String> serversFor(Sender sender) {
        return (sender.server() == null
                        ? upstreams.keySet().stream()
                        : Stream.of(sender.server()).filter(upstreams::containsKey))
                .filter(server -> grants.on(sender.agent(), server).any() && isOpenTo(sender, server));
    }

    /** A discovered server exists only for the run whose plan attached it. */
    boolean isOpenTo(Sender sender, String server) {
        return configuration.policy().rules().isOpenToRun(server, sender.run());
    }

    boolean observes() {
        return configuration.policy().rules().mode() == Mode.OBSERVE;
    }

    boolean isDiscovered(String server) {
        return configuration.policy().rules().isLent(server);
    }

    /** A failure of the engine, for whatever cause, is a {@link Refusal}; so is a denial. */
    CompletableFuture<Verdict> evaluate(PolicyInput input, Supplier<Occasion> occasion) {
        return policy.evaluate(input, occasion).handle((verdict, failure) -> {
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
