package dev.plangate.grant;

import dev.plangate.contract.Tool;
import dev.plangate.decision.Agent;
import dev.plangate.document.CanonicalJson;
import dev.plangate.document.Field;
import dev.plangate.document.Json;
import dev.plangate.facts.PathContext;
import dev.plangate.facts.PathReader;
import dev.plangate.facts.UrlReader;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The configuration's mode, grants and deny lists. Immutable. */
public final class PolicyRules {
    /** The keys under {@code policy} that are read here; the others are left to the caller. */
    private static final List<String> KEYS = List.of("mode", "plans", "require_declared", "grants", "deny");

    static final String PLANS_RULE = "policy.plans";

    private final Mode mode;
    private final PlanRequirement plans;
    private final boolean requireDeclared;
    private final List<Grant> grants;
    private final DenyLists deny;
    private final String digest;

    /** By their servers' names. */
    private final Map<String, Lent> lent;

    /** @param rules always enforced, with the lease's grant and no other */
    private record Lent(Lease lease, PolicyRules rules) {
        List<Grant> grantsOf(Agent agent) {
            return lease.agent().equals(agent.name()) ? rules.grants : List.of();
        }
    }

    /** Something that is valid but probably a mistake; the message starts with the place's name. */
    public record Warning(String message) {
        static Warning at(Field place, String cause) {
            return new Warning(place.path() + ": " + cause);
        }
    }

    private PolicyRules(
            Mode mode,
            PlanRequirement plans,
            boolean requireDeclared,
            List<Grant> grants,
            DenyLists deny,
            String digest,
            Map<String, Lent> lent) {
        this.mode = mode;
        this.plans = plans;
        this.requireDeclared = requireDeclared;
        this.grants = List.copyOf(grants);
        this.deny = deny;
        this.digest = digest;
        this.lent = Map.copyOf(lent);
    }

    /** An absent {@code policy} grants nothing. Paths start where {@code here} says. Blocks on the disk. */
    public static PolicyRules read(Field policy, PathContext here) {
        List<Grant> grants = new ArrayList<>();
        for (Field grant : policy.get("grants").items()) {
            grants.add(Grant.read(grant, grants.size(), here));
        }
        ObjectNode source = Json.object().put("base", here.root());
        // Budgets are read elsewhere, but an edit of them is a new revision of the policy too.
        Stream.concat(KEYS.stream(), Stream.of("budgets"))
                .filter(key -> policy.get(key).isPresent())
                .forEach(key -> source.set(key, policy.get(key).node()));
        return new PolicyRules(
                policy.get("mode").or(Mode.ENFORCE, mode -> mode.choice(Mode.class)),
                policy.get("plans").or(PlanRequirement.REQUIRED, plans -> plans.choice(PlanRequirement.class)),
                policy.get("require_declared").or(false, Field::bool),
                grants,
                DenyLists.read(policy.get("deny"), here),
                CanonicalJson.digest(source),
                Map.of());
    }

    /** With these leases too. Blocks on the disk. */
    public PolicyRules with(LeaseLimits limits, List<Lease> leases) {
        Map<String, Lent> all = new HashMap<>(lent);
        for (Lease lease : leases) {
            PolicyRules own = new PolicyRules(
                    Mode.ENFORCE,
                    PlanRequirement.REQUIRED,
                    requireDeclared,
                    List.of(limits.grantFor(lease)),
                    deny,
                    digest,
                    Map.of());
            all.put(lease.tool().server(), new Lent(lease, own));
        }
        return new PolicyRules(mode, plans, requireDeclared, grants, deny, digest, all);
    }

    public PolicyRules withoutLeases() {
        return new PolicyRules(mode, plans, requireDeclared, grants, deny, digest, Map.of());
    }

    /** Whether the server is a discovered one. */
    public boolean isLent(String server) {
        return lent.containsKey(server);
    }

    /** False for a server that is lent to a run of another label. Whose runs it is for is {@link #access}'s to say. */
    public boolean isOpenToRun(String server, @Nullable String run) {
        Lent one = lent.get(server);
        return one == null || Objects.equals(one.lease.run(), run);
    }

    public boolean deniesUrl(String url) {
        return UrlReader.read("url", url).readings().stream().anyMatch(deny::reaches);
    }

    public Mode mode() {
        return mode;
    }

    /** For grants that do not set their own. */
    public PlanRequirement plans() {
        return plans;
    }

    /** The keys of this tool's contract that must be declared before it is used. */
    public List<String> awaitedKeys(Tool tool) {
        return requireDeclared ? tool.contract().undeclaredKeys() : List.of();
    }

    public int grantCount() {
        return grants.size();
    }

    /** Whom the grants are to, each once. */
    public List<String> agentSelectors() {
        return grants.stream()
                .flatMap(grant -> grant.to().stream())
                .map(Selector::text)
                .distinct()
                .toList();
    }

    List<Grant> grants() {
        return grants;
    }

    DenyLists deny() {
        return deny;
    }

    /** Of the rules as written and the folder that they start at. */
    public String digest() {
        return digest;
    }

    /** Looks through every grant, so the result is worth keeping. Never touches the disk. */
    public Access access(Agent agent, Tool tool) {
        Lent one = lent.get(tool.server());
        List<Grant> naming = (one == null ? grants : one.grantsOf(agent))
                .stream().filter(grant -> grant.names(agent, tool)).toList();
        return new Access(one == null ? this : one.rules, agent, tool, naming, deny);
    }

    /** Looks through every grant, so the result is worth keeping. Never touches the disk. */
    public ServerAccess access(Agent agent, String server) {
        Lent one = lent.get(server);
        List<Grant> naming = (one == null ? grants : one.grantsOf(agent))
                .stream().filter(grant -> grant.names(agent, server)).toList();
        return new ServerAccess(one == null ? mode : Mode.ENFORCE, agent, server, naming, deny);
    }

    /** All that the server could be allowed to ask of some agent's host. */
    public Set<ServerRequest> serverRequests(String server) {
        List<Grant> naming =
                grants.stream().filter(grant -> grant.couldName(server)).toList();
        return deny.entriesForAllOf(server).isEmpty() && !isLent(server)
                ? Grant.serverRequestsOf(naming, mode)
                : Set.of();
    }

    /** The selectors and servers that match nothing. Each predicate says whether a selector names someone. */
    public List<Warning> warnings(
            Predicate<String> namesAnAgent, Predicate<String> namesAPerson, Collection<String> servers) {
        List<Warning> warnings = new ArrayList<>();
        for (Grant grant : grants) {
            Selector.warnings(grant.to(), namesAnAgent, "agent").forEachOrdered(warnings::add);
            Selector.warnings(grant.approvers(), namesAPerson, "person").forEachOrdered(warnings::add);
            Stream<ServerPattern> fixed =
                    grant.serverPatterns().filter(pattern -> !pattern.server().hasPlaceholder());
            ServerPattern.warnings(fixed, servers).forEachOrdered(warnings::add);
        }
        List<String> folded = servers.stream().map(PathReader::fold).toList();
        ServerPattern.warnings(deny.tools().stream(), folded).forEachOrdered(warnings::add);
        return warnings;
    }
}
