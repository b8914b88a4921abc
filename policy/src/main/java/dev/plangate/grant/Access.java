package dev.plangate.grant;

import dev.plangate.contract.Consequence;
import dev.plangate.contract.Contract;
import dev.plangate.contract.Tool;
import dev.plangate.decision.Agent;
import dev.plangate.decision.Reason;
import dev.plangate.document.Json;
import dev.plangate.document.WireNames;
import dev.plangate.facts.Call;
import dev.plangate.facts.FactExtractor;
import dev.plangate.facts.PathContext;
import dev.plangate.plan.ArgumentConstraints;
import dev.plangate.plan.ConstraintIndex;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The part of the rules that bears on one agent's use of one tool. Immutable; keep it for as long as the three last. */
public final class Access implements ApplicableRules {
    private final PolicyRules rules;
    private final Agent agent;
    private final Tool tool;
    private final TokenScopes token;
    private final List<Grant> grants;
    private final DenyLists deny;
    private final JsonNode deniedTargets;
    private final JsonNode deniedBy;
    private final List<String> awaitedKeys;
    private final ConstraintIndex arguments;
    private final Map<Long, Grant> byIndex = new HashMap<>();

    /** A way in which a call breaks the {@code arguments} of the grant with this index. */
    public record Violation(int grant, Reason reason) {}

    Access(PolicyRules rules, Agent agent, Tool tool, List<Grant> grants, DenyLists deny) {
        this.rules = rules;
        this.agent = agent;
        this.tool = tool;
        this.token = TokenScopes.of(agent);
        this.grants = grants;
        this.deny = deny;
        this.deniedTargets = deny.targets();
        this.deniedBy = deny.entriesFor(tool);
        this.awaitedKeys = rules.awaitedKeys(tool);
        List<ArgumentConstraints> constraints = new ArrayList<>();
        for (Grant grant : grants) {
            GrantedArguments granted = grant.arguments();
            constraints.add(granted == null ? ArgumentConstraints.NONE : granted.bind(agent));
            byIndex.putIfAbsent((long) grant.index(), grant);
        }
        this.arguments = new ConstraintIndex(constraints);
    }

    /** Whether the agent is shown the tool: it is not denied, and is granted or only observed. */
    public boolean listed() {
        return deniedBy.isEmpty() && (!grants.isEmpty() || mode() == Mode.OBSERVE);
    }

    /** What {@code policy.require_declared} waits for; the tool is pending unless this is empty. */
    public List<String> awaitedKeys() {
        return awaitedKeys;
    }

    /** The gravest tier that some grant lets a call have, a destructive command's too. Empty when it lets none. */
    public Optional<Consequence> gravestTier() {
        if (!listed()) {
            return Optional.empty();
        }
        Contract contract = tool.contract();
        List<Allowance> allowances = allowances(false);
        return contract.reachableTiers().stream()
                .filter(tier -> token.cover(contract.scopesAt(tier)))
                .filter(tier -> mode() == Mode.OBSERVE
                        || allowances.stream().anyMatch(allowance -> allowance.covers(contract, tier)))
                .max(Comparator.naturalOrder());
    }

    /** Why the agent's access token does not reach to a call of this tier, whatever the grants and the mode. */
    public List<Reason> beyondToken(Consequence tier) {
        return token.narrows() ? token.refusals(tool.contract().scopesAt(tier)) : List.of();
    }

    public Agent agent() {
        return agent;
    }

    public Tool tool() {
        return tool;
    }

    @Override
    public Mode mode() {
        return rules.mode();
    }

    @Override
    public Optional<List<String>> approvers(long grantIndex) {
        return Optional.ofNullable(byIndex.get(grantIndex))
                .map(grant -> grant.approvers().isEmpty()
                        ? List.of()
                        : grant.approvers().stream().map(Selector::text).toList());
    }

    /** What each grant that names the agent and the tool gives, for a server on this machine or elsewhere. */
    public List<Allowance> allowances(boolean local) {
        return grants.stream()
                .map(grant -> new Allowance(grant, agent, rules.plans(), local))
                .toList();
    }

    public Denials denials() {
        return new Denials(deny);
    }

    /** Whether {@link #holdArguments} or its trial may block on the disk, and so must stay off an event loop. */
    public boolean touchesDisk(PathContext paths) {
        // A path is compared with a glob, pattern or other path under each name that links give the root or its folder.
        return arguments.touchesDisk(paths) || (!arguments.isEmpty() && FactExtractor.touchesDisk(tool, paths));
    }

    /** Its positions are those of the grants in {@link #toJson}. Null when no grant has {@code arguments}. */
    public ConstraintIndex.@Nullable Trial holdArguments(Call call) {
        return arguments.isEmpty() ? null : arguments.hold(call);
    }

    /** Of the grants at these positions. */
    public List<Violation> violations(ConstraintIndex.Trial trial, BitSet positions) {
        List<Violation> violations = new ArrayList<>(0);
        for (int at = positions.nextSetBit(0); at >= 0; at = positions.nextSetBit(at + 1)) {
            Grant grant = grants.get(at);
            for (Reason reason : trial.violations(at)) {
                violations.add(new Violation(grant.index(), reason.under(grant.rule("arguments"))));
            }
        }
        return violations;
    }

    /** The denied paths and hosts as Rego sees them: one tree for all the rules' accesses, which must not be changed. */
    public JsonNode deniedTargets() {
        return deniedTargets;
    }

    /** The rest of the rules as Rego sees them, for a server on this machine or elsewhere. */
    public ObjectNode toJson(boolean local) {
        ObjectNode json = Json.object()
                .put("mode", WireNames.of(mode()))
                .put("plans", WireNames.of(rules.plans()))
                .put("plans_rule", PolicyRules.PLANS_RULE)
                .set("tool_denied_by", deniedBy.deepCopy());
        ArrayNode naming = json.putArray("grants");
        grants.forEach(grant -> naming.add(grant.toJson(agent, rules.plans(), local)));
        return json;
    }
}
