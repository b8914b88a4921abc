package dev.plangate.grant;

import dev.plangate.contract.BlastRadius;
import dev.plangate.contract.Consequence;
import dev.plangate.contract.Tool;
import dev.plangate.decision.Agent;
import dev.plangate.document.Field;
import dev.plangate.document.Json;
import dev.plangate.document.WireNames;
import dev.plangate.facts.EgressPattern;
import dev.plangate.facts.PathContext;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * One entry of {@code policy.grants}, with its placeholders still open.
 *
 * @param scopes null for all
 * @param blastRadius the widest that a mutating call may have
 * @param approvers empty for the default: the agent's owner and every approver
 * @param plans null for the policy's own setting
 */
record Grant(
        int index,
        List<Selector> to,
        List<ServerPattern> tools,
        @Nullable List<Glob> scopes,
        BlastRadius blastRadius,
        List<PathPattern> readPaths,
        List<PathPattern> writePaths,
        @Nullable GrantedArguments arguments,
        List<HostPattern> egress,
        List<Glob> recipients,
        List<CommandPattern> commands,
        List<ServerPattern> resources,
        List<ServerPattern> prompts,
        List<ServerRequest> serverRequests,
        List<Consequence> ask,
        List<Selector> approvers,
        @Nullable PlanRequirement plans,
        Derived derived,
        boolean unattended) {

    enum Derived {
        DENY,
        ASK,
        ALLOW
    }

    private static final List<String> KEYS = List.of(
            "to",
            "tools",
            "scopes",
            "blast_radius",
            "paths",
            "arguments",
            "egress",
            "recipients",
            "commands",
            "resources",
            "prompts",
            "server_requests",
            "ask",
            "approvers",
            "plans",
            "derived",
            "unattended");
    private static final List<Consequence> ASK_BY_DEFAULT =
            List.of(Consequence.ACT, Consequence.SPEND, Consequence.DELETE);

    static Grant read(Field grant, int index, PathContext here) {
        grant.allowOnly(KEYS);
        Field paths = grant.get("paths").allowOnly("read", "write");
        return new Grant(
                index,
                selectors(grant.get("to"), "agent"),
                grant.get("tools").list(ServerPattern::read),
                grant.get("scopes").orNull(scopes -> scopes.list(scope -> Glob.ofText(Texts.nonEmpty(scope)))),
                grant.get("blast_radius").or(BlastRadius.SYSTEM, radius -> radius.choice(BlastRadius.class)),
                paths.get("read").list(path -> PathPattern.read(path, here)),
                paths.get("write").list(path -> PathPattern.read(path, here)),
                grant.get("arguments").orNull(GrantedArguments::read),
                grant.get("egress").list(HostPattern::read),
                grant.get("recipients").list(recipient -> Glob.ofText(Texts.nonEmpty(recipient))),
                grant.get("commands").list(CommandPattern::read),
                grant.get("resources").list(ServerPattern::read),
                grant.get("prompts").list(ServerPattern::read),
                choices(grant.get("server_requests"), ServerRequest.class, List.of(ServerRequest.ELICITATION)),
                choices(grant.get("ask"), Consequence.class, ASK_BY_DEFAULT),
                grant.get("approvers").or(List.of(), approvers -> selectors(approvers, "person")),
                grant.get("plans").orNull(plans -> plans.choice(PlanRequirement.class)),
                grant.get("derived").or(Derived.DENY, derived -> derived.choice(Derived.class)),
                grant.get("unattended").or(false, Field::bool));
    }

    private static List<Selector> selectors(Field field, String kind) {
        if (field.items().isEmpty()) {
            throw field.error("expected at least one of " + kind + ":NAME, group:NAME or \"*\"");
        }
        return field.list(selector -> Selector.read(selector, kind));
    }

    private static <E extends Enum<E>> List<E> choices(Field field, Class<E> type, List<E> fallback) {
        return field.or(fallback, list -> list.list(item -> item.choice(type)));
    }

    /** Where the configuration has it. */
    String rule() {
        return index == LeaseLimits.INDEX ? LeaseLimits.RULE : "policy.grants[" + index + "]";
    }

    String rule(String key) {
        return rule() + "." + key;
    }

    PlanRequirement plansOr(PlanRequirement policyPlans) {
        return plans == null ? policyPlans : plans;
    }

    boolean names(Agent agent, Tool tool) {
        return isFor(agent) && tools.stream().anyMatch(pattern -> pattern.matches(agent, tool.server(), tool.name()));
    }

    boolean names(Agent agent, String server) {
        return isFor(agent) && serverPatterns().anyMatch(pattern -> pattern.namesServer(agent, server));
    }

    boolean couldName(String server) {
        return serverPatterns()
                .anyMatch(pattern -> pattern.server().forAnyAgent().matches(server));
    }

    Stream<ServerPattern> serverPatterns() {
        return Stream.of(tools, resources, prompts).flatMap(List::stream);
    }

    boolean isFor(Agent agent) {
        return Selector.anyNames(to, agent);
    }

    static Set<ServerRequest> serverRequestsOf(List<Grant> grants, Mode mode) {
        Set<ServerRequest> union =
                mode == Mode.OBSERVE ? EnumSet.allOf(ServerRequest.class) : EnumSet.noneOf(ServerRequest.class);
        grants.forEach(grant -> union.addAll(grant.serverRequests()));
        return Collections.unmodifiableSet(union);
    }

    /** Write implies read. */
    List<Glob> readable(Agent agent, boolean local) {
        return paths(Stream.concat(readPaths.stream(), writePaths.stream()), agent, local);
    }

    List<Glob> writable(Agent agent, boolean local) {
        return paths(writePaths.stream(), agent, local);
    }

    List<EgressPattern> egressOf(Agent agent) {
        return egress.stream().flatMap(host -> host.bind(agent).stream()).toList();
    }

    /** In lower case, as addresses are read. */
    List<Glob> recipientsOf(Agent agent) {
        return Glob.inLowerCase(Glob.bindAll(recipients, agent));
    }

    /** As Rego sees it. Links on this machine say nothing about a server elsewhere, hence {@code local}. */
    ObjectNode toJson(Agent agent, PlanRequirement policyPlans, boolean local) {
        ObjectNode json = Json.object()
                .put("index", index)
                .put("plans", WireNames.of(plansOr(policyPlans)))
                .put("plans_rule", plans == null ? PolicyRules.PLANS_RULE : rule("plans"));
        json.put("derived", WireNames.of(derived));
        json.set("fixed", Json.array(arguments == null ? List.of() : arguments.fixed()));
        json.set("ask", Json.array(ask.stream().map(WireNames::of).toList()));
        if (scopes != null) {
            json.set("scopes", Shapes.described(Glob.bindAll(scopes, agent)));
        }
        if (blastRadius != BlastRadius.SYSTEM) {
            json.put("blast_radius", WireNames.of(blastRadius));
        }
        json.putObject("paths")
                .set("read", Shapes.described(readable(agent, local)))
                .set("write", Shapes.described(writable(agent, local)));
        ArrayNode hosts = json.putArray("egress");
        egressOf(agent).forEach(pattern -> hosts.add(HostPattern.toJson(pattern)));
        json.set("recipients", Shapes.described(recipientsOf(agent)));
        ArrayNode unasked = json.putArray("commands");
        commands.forEach(pattern -> pattern.toJson(agent).ifPresent(unasked::add));
        return json;
    }

    private static List<Glob> paths(Stream<PathPattern> patterns, Agent agent, boolean local) {
        return patterns.flatMap(pattern -> local ? pattern.spellings().stream() : Stream.of(pattern.written()))
                .flatMap(glob -> glob.bind(agent, Placeholder::asPathSegment).stream())
                .toList();
    }
}
