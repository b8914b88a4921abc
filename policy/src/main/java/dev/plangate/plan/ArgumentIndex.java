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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * What many owners, steps or grants, ask of one argument with {@code equals}, {@code one_of} and {@code under}. It finds
 * by look-up the owners that a call is sure to break, and mirrors {@link Equality} and {@link Under} for that.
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
    private final BitSet withChoice = new BitSet();
    private final BitSet withFolder = new BitSet();
    /** Each is made when a call first needs it, since only a call says what role the argument has. */
    private final Map<Table, PatternIndex> tables = new ConcurrentHashMap<>();

    ArgumentIndex(ArgumentPath argument) {
        this.argument = argument;
    }

    /** Only before the first look-up. */
    void add(int owner, NamedArgument named) {
        all.add(new Owned(owner, named));
        for (Condition condition : named.constraint().conditions()) {
            if (condition instanceof OneOf choice && choice.options().stream().allMatch(ArgumentIndex::hasKey)) {
                choices.put(owner, choice);
                withChoice.set(owner);
            } else if (condition instanceof Under under) {
                folders.put(owner, under);
                withFolder.set(owner);
            }
        }
    }

    boolean concernsAnyOf(BitSet owners) {
        return withChoice.intersects(owners) || withFolder.intersects(owners);
    }

    /** Every value and item must pass, so the first is enough to rule an owner out. Never touches the disk. */
    BitSet ruledOut(CallValues call) {
        BitSet out = new BitSet();
        Argument item = firstItem(call.select(argument));
        if (item == null) {
            return out;
        }
        if (!choices.isEmpty()) {
            out.or(without(withChoice, mayEqual(item, call)));
        }
        // On this machine any folder may be a link to where the path lies, which only the disk can tell.
        if (!folders.isEmpty() && !call.call().paths().local() && item.value().isString()) {
            out.or(without(withFolder, mayHold(item, call)));
        }
        return out;
    }

    /** Adds one for each owner whose constraint on this argument the call breaks. */
    void countBroken(CallValues call, int[] byOwner) {
        BitSet out = ruledOut(call);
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
