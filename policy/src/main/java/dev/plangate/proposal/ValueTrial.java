package dev.plangate.proposal;

import dev.plangate.card.Sentence;
import dev.plangate.contract.ArgumentPath;
import dev.plangate.contract.Role;
import dev.plangate.decision.Reason;
import dev.plangate.facts.Call;
import dev.plangate.facts.Fact;
import dev.plangate.facts.Facts;
import dev.plangate.facts.PathFact;
import dev.plangate.facts.RecipientFact;
import dev.plangate.facts.UnreadableException;
import dev.plangate.facts.UrlFact;
import dev.plangate.facts.UrlReader;
import dev.plangate.facts.UrlReading;
import dev.plangate.grant.Allowance;
import dev.plangate.plan.ArgumentConstraints;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.StringNode;

/** Tries single values of one argument against the schema, the step and the policy, with the real fact readers. */
final class ValueTrial {
    private final Ground ground;
    private final String name;
    private final ArgumentPath path;
    private final @Nullable Role role;
    private final Predicate<JsonNode> schemaAdmits;
    private final ArgumentConstraints asked;
    private final ArgumentConstraints granted;
    private final JsonNode grantedJson;

    /** {@code granted} is the grant's constraint on the argument. */
    ValueTrial(Ground ground, String name, JsonNode asked, JsonNode granted) {
        this.ground = ground;
        this.name = name;
        this.path = ArgumentPath.parse(name);
        this.role = ArgumentNames.roleOf(ground.tool(), name);
        // A target or an amount has other spellings, of which the schema may accept one.
        this.schemaAdmits = ArgumentNames.mustBeNamed(role) && role != Role.RESOURCE && role != Role.COMMAND
                ? value -> true
                : ground.schema().admits(name);
        this.asked = Constraints.compile(name, asked);
        this.granted = Constraints.compile(name, granted);
        this.grantedJson = granted;
    }

    /** Null when a call with this value, in some spelling that the step accepts, could pass. */
    @Nullable
    Sentence refusal(JsonNode value) {
        Sentence refusal = refusalAsSpelled(value);
        boolean passesOtherwise = refusal != null
                && otherSpellings(value).stream().anyMatch(text -> refusalAsSpelled(StringNode.valueOf(text)) == null);
        return passesOtherwise ? null : refusal;
    }

    private List<String> otherSpellings(JsonNode value) {
        if (!value.isString() || role == null) {
            return List.of();
        }
        if (role.isPath()) {
            return ground.spellings(value.stringValue());
        }
        try {
            return role == Role.URL ? List.of(UrlReader.normalize(value.stringValue())) : List.of();
        } catch (UnreadableException e) {
            return List.of();
        }
    }

    private @Nullable Sentence refusalAsSpelled(JsonNode value) {
        if (!schemaAdmits.test(value)) {
            return Refusals.bySchema(name);
        }
        Call call = ground.trial(name, value);
        for (Reason unreadable : call.facts().unreadable()) {
            if (unreadable.argument() != null && path.covers(unreadable.argument())) {
                return Sentence.of("The gateway would refuse the value of ")
                        .name(name)
                        .words(": ")
                        .value(unreadable.message());
            }
        }
        if (!granted.violations(call).isEmpty() || !asked.violations(call).isEmpty()) {
            return Constraints.isOpen(grantedJson) && !grantedJson.has("max_items")
                    ? Sentence.of("No value of ").name(name).words(" meets all of the step's constraints on it.")
                    : Refusals.byGrant(name, grantedJson);
        }
        Integer most = ground.tool().contract().maxItems();
        if (most != null && role != null && role.isTarget() && value.isArray() && value.size() > most) {
            return Sentence.of("The tool takes at most " + most + " targets in one call, but ")
                    .name(name)
                    .words(" lists more.");
        }
        return call.facts().all().stream()
                .filter(fact -> path.covers(fact.argument()))
                .map(this::refusalOf)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    private @Nullable Sentence refusalOf(Fact fact) {
        if (fact instanceof PathFact file) {
            return refusalOfPath(file, ground.grant());
        }
        if (fact instanceof UrlFact url) {
            return refusalOfUrl(url, ground.grant());
        }
        return fact instanceof RecipientFact recipient ? refusalOfRecipient(recipient, ground.grant()) : null;
    }

    private @Nullable Sentence refusalOfPath(PathFact file, @Nullable Allowance grant) {
        if (isClosed(List.of(file), List.of())) {
            return Refusals.closed(List.of(file.path()));
        }
        if (grant == null
                || file.readings().stream().allMatch(reading -> grant.coversPath(reading.path(), file.write()))) {
            return null;
        }
        return Refusals.notGranted(
                file.write() ? "change " : "read ", Sentence.EMPTY.value(file.path()), grant.paths(file.write()));
    }

    private @Nullable Sentence refusalOfUrl(UrlFact url, @Nullable Allowance grant) {
        List<String> hosts =
                url.readings().stream().map(UrlReading::hostAndPort).distinct().toList();
        if (isClosed(List.of(), List.of(url))) {
            return Refusals.closed(hosts);
        }
        if (grant == null
                || url.readings().stream()
                        .allMatch(reading -> grant.egress().stream().anyMatch(host -> host.matches(reading)))) {
            return null;
        }
        return Refusals.notGranted("reach ", Sentence.EMPTY.values(hosts), HostSets.texts(grant.egress()));
    }

    private static @Nullable Sentence refusalOfRecipient(RecipientFact recipient, @Nullable Allowance grant) {
        if (grant == null) {
            return null;
        }
        List<String> refused = recipient.addresses().stream()
                .filter(address -> !grant.coversRecipient(address))
                .toList();
        return refused.isEmpty()
                ? null
                : Refusals.notGranted("send to ", Sentence.EMPTY.values(refused), grant.recipients());
    }

    private boolean isClosed(List<PathFact> paths, List<UrlFact> urls) {
        Facts facts = Facts.ofPlaces(paths, urls);
        return ground.denials().reach(facts) || ground.isProtected(facts);
    }
}
