package dev.plangate.grant;

import dev.plangate.contract.Consequence;
import java.util.List;
import java.util.stream.Stream;

/**
 * How far one grant lets a tool go, for whichever agent it names, with its patterns as they read.
 *
 * @param rule such as {@code policy.grants[0]}
 * @param asksBeforeActing whether a person sees an {@code act} first, as a call or in a plan
 */
public record GrantedReach(
        String rule,
        List<String> paths,
        List<String> egress,
        List<String> recipients,
        List<String> commands,
        boolean asksBeforeActing) {

    /** One for each grant that could name the tool. The deny lists are not applied. */
    public static List<GrantedReach> of(PolicyRules rules, String server, String tool) {
        return rules.grants().stream()
                .filter(grant -> grant.tools().stream()
                        .anyMatch(pattern -> pattern.server().forAnyAgent().matches(server)
                                && pattern.name().forAnyAgent().matches(tool)))
                .map(grant -> new GrantedReach(
                        grant.rule(),
                        Stream.concat(grant.readPaths().stream(), grant.writePaths().stream())
                                .map(path -> path.written().toString())
                                .toList(),
                        grant.egress().stream().map(HostPattern::written).toList(),
                        grant.recipients().stream().map(Glob::toString).toList(),
                        grant.commands().stream().map(CommandPattern::written).toList(),
                        grant.ask().contains(Consequence.ACT)
                                || grant.plansOr(rules.plans()) != PlanRequirement.OPTIONAL))
                .toList();
    }
}
