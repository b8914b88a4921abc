package dev.plangate.rego;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.plangate.facts.EgressPattern;
import dev.plangate.plan.ConstraintIndex;
import dev.plangate.plan.PatternIndex;
import dev.plangate.rego.value.CollectionValue;
import dev.plangate.rego.value.ObjectValue;
import dev.plangate.rego.value.StringValue;
import dev.plangate.rego.value.Value;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Picks, among many grants that name one agent and tool, the positions of those that matter to a call. It decides
 * nothing. Rego still judges each grant that is left, and leaving one out can only take a permission away.
 */
final class Shortlist {
    // Weak keys are compared by identity, and the grants' value lasts as long as the agent's access to the tool.
    private static final LoadingCache<CollectionValue, Shortlist> BY_GRANTS =
            Caffeine.newBuilder().weakKeys().executor(Runnable::run).build(Shortlist::new);

    /** The members of a grant that are looked up, and those that only name it. */
    private static final Set<String> NOT_TERMS = Set.of("paths", "egress", "recipients", "index", "plans_rule");

    private static final int MATCHES_NONE = -1;

    /** Grants that are equal in this are equally far from a call. Equal members have equal numbers. */
    private record Likeness(int terms, int paths, int hosts, int recipients, int violations) {
        boolean is(int terms, int paths, int hosts, int recipients, int violations) {
            return this.terms == terms
                    && this.paths == paths
                    && this.hosts == hosts
                    && this.recipients == recipients
                    && this.violations == violations;
        }
    }

    private final PatternIndex reads = new PatternIndex();
    private final PatternIndex writes = new PatternIndex();
    private final PatternIndex hosts = new PatternIndex();
    private final PatternIndex recipients = new PatternIndex();
    private final List<Likeness> likenesses = new ArrayList<>();

    private Shortlist(CollectionValue grants) {
        Map<Optional<Value>, Integer> numbers = new HashMap<>();
        for (int position = 0; position < grants.size(); position++) {
            ObjectValue grant = (ObjectValue) grants.valueAt(position);
            add(reads, member(member(grant, "paths"), "read"), position);
            add(writes, member(member(grant, "paths"), "write"), position);
            add(recipients, grant.get("recipients"), position);
            for (Value pattern : items(grant, "egress")) {
                hosts.addHosts(EgressPattern.parse(text(pattern, "written")), position);
            }
            likenesses.add(new Likeness(
                    number(termsOf(grant), numbers),
                    number(grant.get("paths"), numbers),
                    number(grant.get("egress"), numbers),
                    number(grant.get("recipients"), numbers),
                    0));
        }
    }

    /** Those that may match the call's first path, host and recipient, and whose {@code arguments} it keeps to. */
    static BitSet thatMayCover(PolicyInput input) {
        Shortlist all = BY_GRANTS.get(input.grants());
        Value facts = input.member("facts");
        BitSet left = new BitSet();
        left.set(0, all.likenesses.size());
        Value path = first(facts, "paths");
        if (path != null) {
            left.and(all.forPath(path));
        }
        Value url = first(facts, "urls");
        if (url != null) {
            left.and(all.forUrl(url));
        }
        Value recipient = first(facts, "recipients");
        if (recipient != null) {
            left.and(all.forRecipient(recipient));
        }
        ConstraintIndex.Trial arguments = input.arguments();
        if (arguments != null) {
            arguments.keepUnbroken(left);
        }
        return left;
    }

    /**
     * The first of each likeness, since of grants that are equally near Rego cites the first. Patterns that match none
     * of a call's targets are all alike to it.
     */
    static BitSet thatMayBeNearest(PolicyInput input) {
        Shortlist all = BY_GRANTS.get(input.grants());
        Value facts = input.member("facts");
        BitSet forPaths = forAny(items(facts, "paths"), all::forPath);
        BitSet forUrls = forAny(items(facts, "urls"), all::forUrl);
        BitSet forRecipients = forAny(items(facts, "recipients"), all::forRecipient);
        // A grant's hosts also settle findings of provenance.
        for (Value finding : input.member("flow") instanceof CollectionValue flow ? flow.values() : List.<Value>of()) {
            forUrls.or(all.hosts.mayMatch(text(finding, "matched")));
        }
        ConstraintIndex.Trial arguments = input.arguments();
        int[] violations = arguments == null ? new int[all.likenesses.size()] : arguments.countViolations();
        Set<Likeness> seen = new HashSet<>();
        Likeness last = null;
        BitSet firsts = new BitSet();
        for (int at = 0; at < violations.length; at++) {
            Likeness written = all.likenesses.get(at);
            int paths = forPaths.get(at) ? written.paths : MATCHES_NONE;
            int hosts = forUrls.get(at) ? written.hosts : MATCHES_NONE;
            int recipients = forRecipients.get(at) ? written.recipients : MATCHES_NONE;
            // Most grants are like the one before them, which is far quicker to see than that they are in the set.
            if (last == null || !last.is(written.terms, paths, hosts, recipients, violations[at])) {
                last = new Likeness(written.terms, paths, hosts, recipients, violations[at]);
                firsts.set(at, seen.add(last));
            }
        }
        return firsts;
    }

    private BitSet forPath(Value path) {
        return (text(path, "access").equals("write") ? writes : reads).mayMatch(text(path, "path"));
    }

    private BitSet forUrl(Value url) {
        return hosts.mayMatch(text(url, "host"));
    }

    private BitSet forRecipient(Value recipient) {
        return recipients.mayMatch(text(recipient, "address"));
    }

    private static BitSet forAny(List<Value> targets, Function<Value, BitSet> mayMatch) {
        BitSet any = new BitSet();
        targets.forEach(target -> any.or(mayMatch.apply(target)));
        return any;
    }

    private static Value termsOf(ObjectValue grant) {
        ObjectValue.Builder terms = ObjectValue.builder();
        for (int i = 0; i < grant.size(); i++) {
            if (!NOT_TERMS.contains(((StringValue) grant.keyAt(i)).text())) {
                terms.put(grant.keyAt(i), grant.valueAt(i));
            }
        }
        return terms.build();
    }

    private static int number(@Nullable Value member, Map<Optional<Value>, Integer> numbers) {
        return numbers.computeIfAbsent(Optional.ofNullable(member), unseen -> numbers.size());
    }

    private static void add(PatternIndex index, @Nullable Value globs, int position) {
        items(globs, "exact").forEach(text -> index.addExact(((StringValue) text).text(), position));
        items(globs, "prefixes").forEach(text -> index.addPrefix(((StringValue) text).text(), position));
        items(globs, "suffixes").forEach(text -> index.addSuffix(((StringValue) text).text(), position));
        items(globs, "regexes").forEach(entry -> index.addRegex(text(entry, "regex"), position));
        if (first(globs, "parts") != null) {
            index.addAny(position);
        }
    }

    private static @Nullable Value member(@Nullable Value object, String key) {
        return object == null ? null : object.get(key);
    }

    private static List<Value> items(@Nullable Value object, String key) {
        return member(object, key) instanceof CollectionValue list ? list.values() : List.of();
    }

    private static @Nullable Value first(@Nullable Value object, String key) {
        return member(object, key) instanceof CollectionValue list && !list.isEmpty() ? list.valueAt(0) : null;
    }

    private static String text(Value object, String key) {
        return object.get(key) instanceof StringValue string ? string.text() : "";
    }
}
