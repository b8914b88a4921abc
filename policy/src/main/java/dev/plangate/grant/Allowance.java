package dev.plangate.grant;

import dev.plangate.contract.Consequence;
import dev.plangate.contract.Contract;
import dev.plangate.decision.Agent;
import dev.plangate.facts.CommandFact;
import dev.plangate.facts.EgressPattern;
import dev.plangate.plan.ArgumentConstraints;
import java.util.List;
import java.util.stream.IntStream;

/**
 * What one grant gives one agent, for reasoning about calls that have not been made. Rego alone judges a real call.
 */
public final class Allowance {
    private final Grant grant;
    private final Agent agent;
    private final TokenScopes token;
    private final PlanRequirement plans;
    private final List<Glob> readable;
    private final List<Glob> writable;
    private final List<Glob> recipients;

    Allowance(Grant grant, Agent agent, PlanRequirement policyPlans, boolean local) {
        this.grant = grant;
        this.agent = agent;
        this.token = TokenScopes.of(agent);
        this.plans = grant.plansOr(policyPlans);
        this.readable = grant.readable(agent, local);
        this.writable = grant.writable(agent, local);
        this.recipients = grant.recipientsOf(agent);
    }

    public boolean needsPlanFor(Consequence tier) {
        return plans == PlanRequirement.REQUIRED || (plans == PlanRequirement.MUTATING && tier.isMutating());
    }

    public boolean unattended() {
        return grant.unattended();
    }

    /** Whether a target from untrusted text passes unasked. */
    public boolean allowsDerived() {
        return grant.derived() == Grant.Derived.ALLOW;
    }

    /** Whether a person is asked about a target from untrusted text. */
    public boolean asksForDerived() {
        return grant.derived() == Grant.Derived.ASK;
    }

    /** Selectors of people; none for the default. */
    public List<String> approvers() {
        return grant.approvers().stream().map(Selector::text).toList();
    }

    public boolean coversScope(String scope) {
        List<Glob> scopes = grant.scopes();
        return (scopes == null || Glob.anyMatches(Glob.bindAll(scopes, agent), scope)) && token.cover(List.of(scope));
    }

    /** Whether its scopes and its blast radius let a call of this tier through. */
    public boolean covers(Contract contract, Consequence tier) {
        return contract.scopesAt(tier).stream().allMatch(this::coversScope)
                && (!tier.isMutating() || contract.blastRadius().compareTo(grant.blastRadius()) <= 0);
    }

    /** As globs, in every spelling that links give them. */
    public List<String> paths(boolean write) {
        return Glob.written(write ? writable : readable);
    }

    public boolean coversPath(String path, boolean write) {
        return Glob.anyMatches(write ? writable : readable, path);
    }

    public List<EgressPattern> egress() {
        return grant.egressOf(agent);
    }

    /** As globs. */
    public List<String> recipients() {
        return Glob.written(recipients);
    }

    public boolean coversRecipient(String address) {
        return Glob.anyMatches(recipients, address);
    }

    public ArgumentConstraints arguments() {
        GrantedArguments arguments = grant.arguments();
        return arguments == null ? ArgumentConstraints.NONE : arguments.bind(agent);
    }

    /** The patterns of the commands that run unasked. */
    public List<String> commands() {
        return grant.commands().stream()
                .flatMap(pattern -> Placeholder.fill(pattern.written(), agent, text -> text).stream())
                .toList();
    }

    public boolean runsUnasked(CommandFact command) {
        return command.plain() && grant.commands().stream().anyMatch(pattern -> fits(pattern, command.words()));
    }

    private boolean fits(CommandPattern pattern, List<String> words) {
        List<Glob> globs = Glob.bindAll(pattern.words(), agent);
        return globs.size() == pattern.words().size()
                && (words.size() == globs.size() || (pattern.more() && words.size() > globs.size()))
                && IntStream.range(0, globs.size()).allMatch(i -> globs.get(i).matches(words.get(i)));
    }
}
