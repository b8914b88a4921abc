package dev.plangate.rego;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.plangate.contract.Consequence;
import dev.plangate.contract.Tool;
import dev.plangate.decision.Agent;
import dev.plangate.document.Json;
import dev.plangate.document.WireNames;
import dev.plangate.facts.Call;
import dev.plangate.facts.Facts;
import dev.plangate.facts.PathContext;
import dev.plangate.facts.ResourceUri;
import dev.plangate.grant.Access;
import dev.plangate.grant.ApplicableRules;
import dev.plangate.grant.ServerAccess;
import dev.plangate.plan.ConstraintIndex;
import dev.plangate.provenance.Finding;
import dev.plangate.rego.value.ArrayValue;
import dev.plangate.rego.value.BooleanValue;
import dev.plangate.rego.value.CollectionValue;
import dev.plangate.rego.value.NullValue;
import dev.plangate.rego.value.NumberValue;
import dev.plangate.rego.value.ObjectShape;
import dev.plangate.rego.value.ObjectValue;
import dev.plangate.rego.value.StringValue;
import dev.plangate.rego.value.Value;
import dev.plangate.rego.value.Values;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Rego's {@code input} for one request: its facts, and the rules that bear on it. It holds no payload. */
public final class PolicyInput {
    /** Raised when a member changes its meaning or goes away. */
    public static final int VERSION = 1;

    private static final ObjectShape INPUT =
            ObjectShape.of("facts", "policy", "tool", "deny", "plan", "version", "agent", "flow");
    private static final ObjectShape ITEM_INPUT = ObjectShape.of("facts", "policy", "item", "deny", "version", "agent");
    private static final ObjectShape PLAN = ObjectShape.of("fixes_every_argument", "id", "step");

    // Weak keys are compared by identity, and an entry lasts only as long as the gateway keeps its key.
    private static final LoadingCache<JsonNode, Value> DENIED_TARGETS =
            Caffeine.newBuilder().weakKeys().executor(Runnable::run).build(Values::fromJson);
    private static final LoadingCache<Access, Standing> STANDING =
            Caffeine.newBuilder().weakKeys().executor(Runnable::run).build(Standing::of);

    private static final LoadingCache<ServerAccess, ServerStanding> SERVER_STANDING =
            Caffeine.newBuilder().weakKeys().executor(Runnable::run).build(ServerStanding::of);

    private final ApplicableRules access;
    /** Never to be judged as it is, unless {@link #arguments} is null: it shows no grant's constraint as broken. */
    private final Value withoutViolations;

    private final ConstraintIndex.@Nullable Trial arguments;

    /** What is the same for every call by one agent to one tool. */
    private record Standing(
            Value agent, Map<Consequence, Value> toolByTier, Value localPolicy, Value remotePolicy, Value deny) {
        static Standing of(Access access) {
            JsonNode localJson = access.toJson(true);
            JsonNode remoteJson = access.toJson(false);
            Value local = Values.fromJson(localJson);
            return new Standing(
                    PolicyInput.describe(access.agent()),
                    new ConcurrentHashMap<>(2),
                    local,
                    remoteJson.equals(localJson) ? local : Values.fromJson(remoteJson),
                    DENIED_TARGETS.get(access.deniedTargets()));
        }

        /** The contract as it holds for this call: with the call's tier, and that tier's scopes. */
        Value tool(Call call) {
            Value known = toolByTier.get(call.consequence());
            return known != null
                    ? known
                    : toolByTier.computeIfAbsent(
                            call.consequence(), tier -> Values.fromJson(describe(call.tool(), tier)));
        }

        private static ObjectNode describe(Tool tool, Consequence tier) {
            return tool.contract()
                    .toJson()
                    .put("server", tool.server())
                    .put("name", tool.name())
                    .put("consequence", WireNames.of(tier))
                    .set("scopes", Json.array(tool.contract().scopesAt(tier)));
        }
    }

    /** What is the same for every request by one agent for one server's resources and prompts. */
    private record ServerStanding(Value agent, Value localResources, Value remoteResources, Value prompts, Value deny) {
        static ServerStanding of(ServerAccess access) {
            return new ServerStanding(
                    describe(access.agent()),
                    Values.fromJson(access.resourcesToJson(true)),
                    Values.fromJson(access.resourcesToJson(false)),
                    Values.fromJson(access.promptsToJson()),
                    DENIED_TARGETS.get(access.deniedTargets()));
        }

        Value input(Value item, Value policy, Facts facts) {
            return ITEM_INPUT.with(FactValues.of(facts), policy, item, deny, NumberValue.of(VERSION), agent);
        }
    }

    private PolicyInput(ApplicableRules access, Value value) {
        this(access, value, null);
    }

    private PolicyInput(ApplicableRules access, Value withoutViolations, ConstraintIndex.@Nullable Trial arguments) {
        this.access = access;
        this.withoutViolations = withoutViolations;
        this.arguments = arguments;
    }

    /**
     * {@code access} is for the call's tool; {@code plan} is null when no plan covers the call. Blocks on the disk when
     * {@link Access#touchesDisk} says so.
     *
     * @param keyedDigest in hex; it tells masked commands apart in reasons, where an unkeyed one would let a reader
     *     guess at what was masked
     */
    public static PolicyInput of(
            Access access, Call call, @Nullable PlanState plan, Function<JsonNode, String> keyedDigest) {
        return of(access, call, plan, List.of(), keyedDigest);
    }

    /** With what the run's ledger says of the call. */
    public static PolicyInput of(
            Access access,
            Call call,
            @Nullable PlanState plan,
            List<Finding> flow,
            Function<JsonNode, String> keyedDigest) {
        // With the agent's name in it, no other agent can test a guess by sending it.
        UnaryOperator<String> digest = command ->
                keyedDigest.apply(Json.array(List.of("command", access.agent().name(), command)));
        Standing standing = STANDING.get(access);
        return new PolicyInput(
                access,
                INPUT.with(
                        FactValues.of(call, digest),
                        call.paths().local() ? standing.localPolicy() : standing.remotePolicy(),
                        standing.tool(call),
                        standing.deny(),
                        plan == null ? NullValue.NULL : describe(plan),
                        NumberValue.of(VERSION),
                        standing.agent(),
                        ArrayValue.of(flow, finding -> Values.fromJson(finding.toJson()))),
                access.holdArguments(call));
    }

    /** For reading or subscribing. {@code facts} are {@link ResourceUri#facts} of the same URI and paths. */
    public static PolicyInput ofResource(ServerAccess access, String uri, Facts facts, PathContext paths) {
        ServerStanding standing = SERVER_STANDING.get(access);
        Value policy = paths.local() ? standing.localResources() : standing.remoteResources();
        return new PolicyInput(access, standing.input(ItemValues.resource(access, uri), policy, facts));
    }

    /** For completing a template's variable. It is allowed when some expansion could be granted. */
    public static PolicyInput ofTemplate(ServerAccess access, String uriTemplate) {
        ServerStanding standing = SERVER_STANDING.get(access);
        Value item = ItemValues.template(access, uriTemplate);
        return new PolicyInput(access, standing.input(item, standing.remoteResources(), Facts.NONE));
    }

    /** For getting a prompt, or completing its argument. */
    public static PolicyInput ofPrompt(ServerAccess access, String name) {
        ServerStanding standing = SERVER_STANDING.get(access);
        return new PolicyInput(access, standing.input(ItemValues.prompt(access, name), standing.prompts(), Facts.NONE));
    }

    private static Value describe(Agent agent) {
        return Values.fromJson(Json.object()
                .put("name", agent.name())
                .put("owner", agent.owner())
                .set("groups", Json.array(agent.groups())));
    }

    private static Value describe(PlanState plan) {
        return PLAN.with(
                BooleanValue.of(plan.fixesEveryArgument()), StringValue.of(plan.plan()), StringValue.of(plan.step()));
    }

    ApplicableRules access() {
        return access;
    }

    /** With every grant that names the agent and the tool. */
    public Value value() {
        if (arguments == null) {
            return withoutViolations;
        }
        BitSet all = new BitSet();
        all.set(0, grants().size());
        return withViolationsOf(all);
    }

    /** With only the grants at these positions, in their order. */
    Value value(BitSet positions) {
        CollectionValue grants = grants();
        List<Value> kept = new ArrayList<>();
        for (int at = positions.nextSetBit(0); at >= 0; at = positions.nextSetBit(at + 1)) {
            kept.add(grants.valueAt(at));
        }
        Value policy = ((ObjectValue) member("policy"))
                .toBuilder().put("grants", ArrayValue.of(kept)).build();
        return ((ObjectValue) withViolationsOf(positions))
                .toBuilder().put("policy", policy).build();
    }

    /** One member, or Rego's null. It costs nothing, since {@code facts.violations} is left empty. */
    Value member(String name) {
        return Objects.requireNonNullElse(withoutViolations.get(name), NullValue.NULL);
    }

    /** The same object for as long as the agent's access lasts. */
    CollectionValue grants() {
        return (CollectionValue) Objects.requireNonNull(member("policy").get("grants"));
    }

    /** Null when no grant has {@code arguments}. */
    ConstraintIndex.@Nullable Trial arguments() {
        return arguments;
    }

    private Value withViolationsOf(BitSet positions) {
        List<Access.Violation> violations =
                arguments == null ? List.of() : ((Access) access).violations(arguments, positions);
        if (violations.isEmpty()) {
            return withoutViolations;
        }
        Value facts = FactValues.withViolations((ObjectValue) member("facts"), violations);
        return ((ObjectValue) withoutViolations).toBuilder().put("facts", facts).build();
    }

    public JsonNode toJson() {
        return Values.toJson(value());
    }
}
