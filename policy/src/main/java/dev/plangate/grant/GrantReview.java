package dev.plangate.grant;

import dev.plangate.contract.Consequence;
import dev.plangate.decision.Agent;
import dev.plangate.document.SafeText;
import dev.plangate.document.Spelling;
import dev.plangate.document.WireNames;
import dev.plangate.facts.EgressPattern;
import dev.plangate.facts.PathReader;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the parts of a valid policy that can never take effect. */
public final class GrantReview {
    public enum Kind {
        GRANT_EMPTY,
        UNKNOWN_TOOL,
        GRANT_SHADOWED,
        ASK_MOOT,
        APPROVERS_MOOT,
        CANCELLED_BY_DENY
    }

    /** The message starts with the place's name. */
    public record Finding(Kind kind, String message) {}

    private final PolicyRules rules;
    private final Map<String, Set<String>> toolsByServer;
    private final List<Set<String>> agentsByGrant;
    private final List<Finding> found = new ArrayList<>();

    private GrantReview(PolicyRules rules, Collection<Agent> agents, Map<String, Set<String>> toolsByServer) {
        this.rules = rules;
        this.toolsByServer = toolsByServer;
        this.agentsByGrant = rules.grants().stream()
                .map(grant ->
                        agents.stream().filter(grant::isFor).map(Agent::name).collect(Collectors.toSet()))
                .toList();
    }

    /** {@code toolsByServer} has every configured server, with no tools where they are not known yet. */
    public static List<Finding> of(
            PolicyRules rules, Collection<Agent> agents, Map<String, Set<String>> toolsByServer) {
        GrantReview review = new GrantReview(rules, agents, toolsByServer);
        for (Grant grant : rules.grants()) {
            if (grant.serverPatterns().findAny().isEmpty()) {
                review.add(
                        Kind.GRANT_EMPTY, grant.rule(), "it names no tools, resources or prompts, so it gives nothing");
                continue;
            }
            grant.tools().forEach(pattern -> review.lookForTool(pattern, false));
            review.lookForDenial(grant);
            review.lookForShadow(grant);
        }
        rules.deny().tools().forEach(pattern -> review.lookForTool(pattern, true));
        return List.copyOf(review.found);
    }

    /** Says nothing while any server that the pattern names has yet to list its tools. */
    private void lookForTool(ServerPattern pattern, boolean folded) {
        List<Set<String>> named = toolsByServer.keySet().stream()
                .filter(server -> pattern.server().forAnyAgent().matches(folded ? PathReader.fold(server) : server))
                .map(server -> toolsByServer.getOrDefault(server, Set.of()))
                .toList();
        List<String> tools = named.stream().flatMap(Set::stream).toList();
        Glob name = pattern.name().forAnyAgent();
        if (!named.isEmpty()
                && named.stream().noneMatch(Set::isEmpty)
                && tools.stream().noneMatch(tool -> name.matches(folded ? PathReader.fold(tool) : tool))) {
            add(
                    Kind.UNKNOWN_TOOL,
                    pattern.place().path(),
                    SafeText.quote(pattern.place().text()) + " matches no tool that has been seen"
                            + Spelling.suggestion(name.toString(), tools));
        }
    }

    private void lookForDenial(Grant grant) {
        DenyLists deny = rules.deny();
        for (ServerPattern tool : grant.tools()) {
            deny.tools().stream()
                    .filter(denied -> GrantCover.covers(denied, tool.folded()))
                    .findFirst()
                    .ifPresent(denied -> cancelled(
                            grant.rule("tools"),
                            tool.place().text(),
                            denied.place().text()));
        }
        lookForDeniedPaths(grant.rule("paths.read"), grant.readPaths());
        lookForDeniedPaths(grant.rule("paths.write"), grant.writePaths());
        for (HostPattern host : grant.egress()) {
            Stream<EgressPattern> granted = Placeholder.occursIn(host.written())
                    ? Stream.empty()
                    : Stream.of(EgressPattern.parse(host.written()));
            granted.flatMap(pattern -> deny.egress().stream()
                            .filter(denied ->
                                    denied.port() == null || denied.ports().containsAll(pattern.ports()))
                            .filter(denied -> denied.coversHostsOf(pattern)))
                    .findFirst()
                    .ifPresent(denied -> cancelled(grant.rule("egress"), host.written(), denied.text()));
        }
    }

    private void lookForDeniedPaths(String place, List<PathPattern> paths) {
        for (PathPattern path : paths) {
            Glob folded = path.written().mapLiterals(PathReader::fold);
            rules.deny().paths().stream()
                    .filter(denied -> GlobCover.covers(denied, folded))
                    .findFirst()
                    .ifPresent(denied -> cancelled(place, path.written().toString(), denied.toString()));
        }
    }

    private void cancelled(String place, String granted, String denied) {
        add(
                Kind.CANCELLED_BY_DENY,
                place,
                SafeText.quote(granted) + " gives nothing, because " + SafeText.quote(denied)
                        + " in policy.deny wins over it");
    }

    /** A grant that needs no person wins wherever it stands. Among those that ask alike, the first does. */
    private void lookForShadow(Grant grant) {
        for (Grant other : rules.grants()) {
            boolean earlier = other.index() < grant.index();
            if (other.index() == grant.index() || !covers(other, grant)) {
                continue;
            }
            List<Consequence> unasked = new ArrayList<>(asked(grant));
            unasked.removeAll(other.ask());
            String cause = other.rule() + " covers every call that this grant does";
            if (!unasked.isEmpty()) {
                String tiers = unasked.stream().map(WireNames::of).collect(Collectors.joining(", "));
                add(
                        Kind.ASK_MOOT,
                        grant.rule("ask"),
                        cause + " and does not ask for " + tiers + ", so nobody is asked; narrow that grant");
                return;
            }
            if (!asked(grant).containsAll(asked(other))) {
                continue;
            }
            if (approvers(grant).equals(approvers(other))) {
                // Of two equal grants, only the later is idle.
                if (earlier || !covers(grant, other)) {
                    add(
                            Kind.GRANT_SHADOWED,
                            grant.rule(),
                            cause + ", so this one limits nothing; narrow that grant" + " or remove this one");
                    return;
                }
            } else if (earlier) {
                add(
                        Kind.APPROVERS_MOOT,
                        grant.rule("approvers"),
                        cause + " and stands first, so its approvers are asked instead; move this grant above it");
                return;
            }
        }
    }

    private boolean covers(Grant wide, Grant narrow) {
        Set<String> agents = agentsByGrant.get(narrow.index());
        return !agents.isEmpty()
                && agentsByGrant.get(wide.index()).containsAll(agents)
                && GrantCover.covers(wide, narrow, rules.plans());
    }

    /** The tiers for which {@code ask} makes a difference: the others ask under any grant. */
    private static List<Consequence> asked(Grant grant) {
        return grant.ask().stream().filter(tier -> !tier.isIrreversible()).toList();
    }

    private static Set<String> approvers(Grant grant) {
        return grant.approvers().stream().map(Selector::text).collect(Collectors.toSet());
    }

    private void add(Kind kind, String place, String cause) {
        found.add(new Finding(kind, place + ": " + cause));
    }
}
