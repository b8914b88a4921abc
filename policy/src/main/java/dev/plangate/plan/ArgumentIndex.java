package dev.plangate.plan;

import dev.plangate.contract.Argument;
import dev.plangate.contract.ArgumentPath;
import dev.plangate.facts.AmountFact;
import dev.plangate.facts.Fact;
import dev.plangate.facts.PathContext;
import dev.plangate.facts.PathFact;
import dev.plangate.facts.PathReader;
import dev.plangate.facts.RecipientFact;
import dev.plangate.facts.UnreadableException;
import dev.plangate.facts.UrlFact;
import dev.plangate.facts.UrlReader;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * What many owners, steps or grants, ask of one argument. It finds by look-up the owners that a call is sure to break,
 * and mirrors {@link Equality}, {@link Under}, {@link Hosts}, {@link Matches} and {@link Globs} for that.
 */
final class ArgumentIndex {
    private enum Reading {
        LITERAL,
        PATH,
        URL,
        ADDRESS,
        FOLDER
    }

    private record Table(Reading reading, PathContext paths) {}

    private record Owned(int owner, NamedArgument named) {}

    private final ArgumentPath argument;
    private final List<Owned> all = new ArrayList<>();
    private final Map<Integer, OneOf> choices = new HashMap<>();
    private final Map<Integer, Under> folders = new HashMap<>();
    private final BitSet concerned = new BitSet();
    private final BitSet withChoice = new BitSet();
    private final BitSet withFolder = new BitSet();
    private final BitSet withHosts = new BitSet();
    private final BitSet withPattern = new BitSet();
    private final PatternIndex hosts = new PatternIndex();
    private final PatternIndex patterns = new PatternIndex();
    /** Each is made when a call first needs it, since only a call says what role the argument has. */
    private final Map<Table, PatternIndex> tables = new ConcurrentHashMap<>();

    ArgumentIndex(ArgumentPath argument) {
        this.argument = argument;
    }

    /** Only before the first look-up. */
    void add(int owner, NamedArgument named) {
        all.add(new Owned(owner, named));
        concerned.set(owner);
        for (Condition condition : named.constraint().conditions()) {
            if (condition instanceof OneOf choice && choice.options().stream().allMatch(ArgumentIndex::hasKey)) {
                choices.put(owner, choice);
                withChoice.set(owner);
            } else if (condition instanceof Under under) {
                folders.put(owner, under);
                withFolder.set(owner);
            } else if (condition instanceof Hosts allowed) {
                allowed.patterns().forEach(pattern -> hosts.addHosts(pattern, owner));
                withHosts.set(owner);
            } else if (condition instanceof Matches matches) {
                patterns.addRegex(matches.pattern().pattern(), owner);
                withPattern.set(owner);
            } else if (condition instanceof Globs globs) {
                globs.addTo(patterns, owner);
                withPattern.set(owner);
            }
        }
    }

    boolean hasFolders() {
        return !folders.isEmpty();
    }

    /**
     * Owners that the call is sure to break. Every value and item must pass, so the first is enough to tell. Only the
     * look-ups that concern one of {@code owners} are made, and touch the disk only where checking that one might.
     */
    BitSet ruledOut(BitSet owners, CallValues call) {
        BitSet out = new BitSet();
        Argument item = concerned.intersects(owners) ? firstItem(call.select(argument)) : null;
        if (item == null) {
            return out;
        }
        if (withChoice.intersects(owners)) {
            out.or(without(withChoice, mayEqual(item, call)));
        }
        if (!item.value().isString()) {
            return out;
        }
        // On this machine any folder may be a link to where the path lies, which only the disk can tell.
        if (withFolder.intersects(owners) && !call.call().paths().local()) {
            out.or(without(withFolder, mayHold(item, call)));
        }
        if (withHosts.intersects(owners)) {
            out.or(without(withHosts, mayReach(item, call)));
        }
        if (withPattern.intersects(owners)) {
            out.or(without(withPattern, mayMatch(item, call)));
        }
        return out;
    }

    /** Adds one for each owner whose constraint on this argument the call breaks. */
    void countBroken(BitSet owners, CallValues call, int[] byOwner) {
        BitSet out = ruledOut(owners, call);
        List<Argument> values = call.select(argument);
        for (Owned each : all) {
            if (out.get(each.owner) || each.named.check(values, call) != null) {
                byOwner[each.owner]++;
            }
        }
    }

    private BitSet mayEqual(Argument item, CallValues call) {
        BitSet owners = lookUp(Reading.LITERAL, literal(item.value()), call);
        for (Fact fact : call.facts(item.name())) {
            if (fact instanceof PathFact path) {
                owners.or(lookUp(Reading.PATH, pathKey(path.path(), call.call().paths()), call));
            } else if (fact instanceof UrlFact url) {
                owners.or(lookUp(Reading.URL, url.normalized(), call));
            } else if (fact instanceof AmountFact amount) {
                owners.or(lookUp(Reading.LITERAL, numberKey(amount.value()), call));
            } else if (fact instanceof RecipientFact recipient) {
                List<String> addresses = recipient.addresses();
                owners.or(addresses.isEmpty() ? withChoice : lookUp(Reading.ADDRESS, addresses.get(0), call));
            }
        }
        return owners;
    }

    private BitSet mayHold(Argument item, CallValues call) {
        try {
            return lookUp(Reading.FOLDER, call.readingsOf(item).get(0).path(), call);
        } catch (UnreadableException e) {
            return withFolder;
        }
    }

    private BitSet mayReach(Argument item, CallValues call) {
        try {
            return hosts.mayMatch(call.urlOf(item).readings().get(0).host());
        } catch (UnreadableException e) {
            return withHosts;
        }
    }

    /** Whatever else a pattern or glob must match, it must match one of these forms of the item. */
    private BitSet mayMatch(Argument item, CallValues call) {
        List<String> forms = new ArrayList<>(List.of(item.value().stringValue()));
        for (Fact fact : call.facts(item.name())) {
            if (fact instanceof PathFact path) {
                Stream.concat(Stream.of(path.path()), call.folders().throughRoot(path.path()).stream())
                        .forEach(absolute -> Collections.addAll(forms, absolute, "file://" + absolute));
                call.folders()
                        .fromRoot(path.path())
                        .forEach(relative -> Collections.addAll(forms, relative, "./" + relative));
            } else if (fact instanceof UrlFact url) {
                forms.add(url.normalized());
            } else if (fact instanceof RecipientFact recipient) {
                if (recipient.addresses().isEmpty()) {
                    return withPattern;
                }
                forms.add(recipient.addresses().get(0));
            }
        }
        BitSet owners = new BitSet();
        forms.forEach(form -> owners.or(patterns.mayMatch(form)));
        return owners;
    }

    private BitSet lookUp(Reading reading, String key, CallValues call) {
        Table wanted = new Table(reading, call.call().paths());
        PatternIndex table = tables.get(wanted);
        return (table == null ? tables.computeIfAbsent(wanted, this::fill) : table).mayMatch(key);
    }

    private PatternIndex fill(Table table) {
        PatternIndex index = new PatternIndex();
        if (table.reading == Reading.FOLDER) {
            folders.forEach((owner, under) -> {
                try {
                    under.folders().forEach(each -> index.addPrefix(PathReader.normalize(each, table.paths), owner));
                } catch (UnreadableException e) {
                    index.addAny(owner);
                }
            });
        } else {
            choices.forEach((owner, choice) -> choice.options().stream()
                    .flatMap(option -> keys(option, table).stream())
                    .forEach(key -> index.addExact(key, owner)));
        }
        return index;
    }

    /** None for an operand that cannot be read in this way, which then only its own spelling equals. */
    private static List<String> keys(JsonNode option, Table table) {
        if (table.reading != Reading.LITERAL && !option.isString()) {
            return List.of();
        }
        try {
            return switch (table.reading) {
                case PATH -> List.of(pathKey(PathReader.normalize(option.stringValue(), table.paths), table.paths));
                case URL -> List.of(UrlReader.read("", option.stringValue()).normalized());
                case ADDRESS -> Equality.addresses(option);
                default -> List.of(literal(option));
            };
        } catch (UnreadableException e) {
            return List.of();
        }
    }

    /** On this machine a folder may go by several names, so only the last part is sure to be the same. */
    private static String pathKey(String normalized, PathContext paths) {
        return paths.local() ? normalized.substring(normalized.lastIndexOf('/') + 1) : normalized;
    }

    private static @Nullable Argument firstItem(List<Argument> values) {
        Argument first = values.isEmpty() ? null : values.get(0);
        if (first != null && first.value().isArray()) {
            first = new Argument(first.name() + "/0", first.value().path(0));
        }
        // Empty text may stand for "not given".
        return first != null
                        && hasKey(first.value())
                        && !"".equals(first.value().stringValue(null))
                ? first
                : null;
    }

    private static boolean hasKey(JsonNode value) {
        return value.isString() || value.isNumber();
    }

    private static String literal(JsonNode value) {
        return value.isString() ? value.stringValue() : numberKey(value.decimalValue());
    }

    private static String numberKey(BigDecimal number) {
        return Double.toString(number.doubleValue());
    }

    private static BitSet without(BitSet all, BitSet some) {
        BitSet rest = new BitSet();
        rest.or(all);
        rest.andNot(some);
        return rest;
    }
}
