package dev.plangate.proposal;

import com.google.re2j.Pattern;
import dev.plangate.card.Sentence;
import dev.plangate.document.Json;
import dev.plangate.facts.EgressPattern;
import dev.plangate.facts.UnreadableException;
import dev.plangate.facts.UrlReader;
import dev.plangate.facts.UrlReading;
import dev.plangate.grant.Allowance;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Where the hosts that a constraint allows meet those that the policy does. No name is looked up. */
final class HostSets {
    private static final List<EgressPattern> NEVER_PUBLIC = Stream.of(
                    "10.0.0.0/8",
                    "127.0.0.0/8",
                    "169.254.0.0/16",
                    "172.16.0.0/12",
                    "192.168.0.0/16",
                    "fc00::/7",
                    "fe80::/10")
            .map(EgressPattern::parse)
            .toList();
    private static final Pattern NAMES_ITS_HOST = Pattern.compile("(?s)https?://[^/]+/.*");

    private HostSets() {}

    static List<EgressPattern> of(JsonNode constraint) {
        return Constraints.texts(constraint, "hosts").stream()
                .map(EgressPattern::parse)
                .toList();
    }

    static List<String> texts(List<EgressPattern> patterns) {
        return patterns.stream().map(EgressPattern::text).distinct().toList();
    }

    /** What must be added to the constraint for it to allow no more than the policy does; empty if nothing. */
    static ObjectNode narrow(JsonNode constraint, Ground ground) throws Impossible {
        List<EgressPattern> asked = constraint.has("hosts") ? of(constraint) : implied(constraint);
        Allowance grant = ground.grant();
        List<EgressPattern> left = asked;
        if (grant != null) {
            left = asked.isEmpty() ? grant.egress() : common(asked, grant.egress());
            if (left.isEmpty()) {
                Sentence where =
                        asked.isEmpty() ? Sentence.EMPTY : Sentence.of(" on ").values(texts(asked));
                throw new Impossible(Refusals.notGranted("use web addresses", where, texts(grant.egress())));
            }
        }
        List<EgressPattern> open =
                left.stream().filter(host -> !isClosed(host, ground)).toList();
        if (open.isEmpty() && !left.isEmpty()) {
            throw new Impossible(Refusals.closed(texts(left)));
        }
        return open.equals(asked) ? Json.object() : Json.object().set("hosts", Json.array(texts(open)));
    }

    static List<EgressPattern> common(List<EgressPattern> some, List<EgressPattern> others) {
        List<EgressPattern> common = new ArrayList<>();
        for (EgressPattern one : some) {
            if (others.stream()
                    .anyMatch(other -> holds(other, one) && other.ports().containsAll(one.ports()))) {
                common.add(one);
                continue;
            }
            for (EgressPattern other : others) {
                List<Integer> ports =
                        one.ports().stream().filter(other.ports()::contains).toList();
                if (!ports.isEmpty() && (holds(other, one) || holds(one, other))) {
                    EgressPattern inner = holds(other, one) ? one : other;
                    common.add(
                            ports.equals(inner.ports())
                                    ? inner
                                    : EgressPattern.parse(hostOf(inner) + ":" + ports.get(0)));
                }
            }
        }
        return common;
    }

    /** The hosts that the constraint's globs or pattern spell out; none unless each does. */
    private static List<EgressPattern> implied(JsonNode constraint) {
        List<EgressPattern> hosts = new ArrayList<>();
        for (Affixes affixes : Affixes.of(constraint)) {
            if (!NAMES_ITS_HOST.matches(affixes.prefix())) {
                return List.of();
            }
            try {
                hosts.add(EgressPattern.parse(
                        UrlReader.read("", affixes.prefix()).readings().get(0).hostAndPort()));
            } catch (UnreadableException e) {
                return List.of();
            }
        }
        return hosts;
    }

    private static boolean isClosed(EgressPattern host, Ground ground) {
        return host.ports().stream().allMatch(port -> isDenied(host, port, ground) || isListener(host, port, ground));
    }

    private static boolean isListener(EgressPattern host, int port, Ground ground) {
        return host.kind() == EgressPattern.Kind.HOST && ground.isListener(host.at(port));
    }

    private static boolean isDenied(EgressPattern host, int port, Ground ground) {
        return ground.denials().egress().stream()
                .filter(denied -> denied.port() == null || denied.port() == port)
                .filter(denied -> denied.kind() != EgressPattern.Kind.ANY_PUBLIC
                        || host.kind() == EgressPattern.Kind.HOST
                        || host.kind() == EgressPattern.Kind.ANY_PUBLIC)
                .anyMatch(denied -> holds(denied, host));
    }

    /** Ports aside. A star is taken to hold any domain or block that may have a public host in it. */
    private static boolean holds(EgressPattern outer, EgressPattern inner) {
        if (outer.kind() != EgressPattern.Kind.ANY_PUBLIC || inner.kind() == EgressPattern.Kind.HOST) {
            return outer.coversHostsOf(inner);
        }
        return NEVER_PUBLIC.stream().noneMatch(block -> block.coversHostsOf(inner));
    }

    private static String hostOf(EgressPattern pattern) {
        return switch (pattern.kind()) {
            case ANY_PUBLIC -> "*";
            case SUBDOMAINS -> "*." + pattern.host();
            case HOST -> UrlReading.bracketed(pattern.host());
            case NETWORK -> pattern.host();
        };
    }
}
