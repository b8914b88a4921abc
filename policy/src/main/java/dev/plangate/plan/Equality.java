package dev.plangate.plan;

import dev.plangate.contract.Argument;
import dev.plangate.facts.AmountFact;
import dev.plangate.facts.Fact;
import dev.plangate.facts.PathContext;
import dev.plangate.facts.PathFact;
import dev.plangate.facts.PathReader;
import dev.plangate.facts.RecipientFact;
import dev.plangate.facts.RecipientReader;
import dev.plangate.facts.UnreadableException;
import dev.plangate.facts.UrlFact;
import dev.plangate.facts.UrlReader;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/**
 * Whether a value is the one that an operand names. The operand's own spelling always is, however many readings it
 * has; another spelling is only when it adds no reading.
 */
final class Equality {
    private Equality() {}

    static boolean holds(Argument argument, JsonNode operand, CallValues call) {
        JsonNode value = argument.value();
        if (value.isArray()) {
            return operand.isArray() && sameItems(argument, operand, call);
        }
        if (value.isObject()) {
            return operand.isObject() && sameMembers(argument, operand, call);
        }
        if (value.isNumber() && operand.isNumber()) {
            return value.decimalValue().compareTo(operand.decimalValue()) == 0;
        }
        if (value.equals(operand)) {
            return true;
        }
        List<Fact> facts = call.facts(argument.name());
        for (Fact fact : facts) {
            if (!meansTheSame(fact, operand, call)) {
                return false;
            }
        }
        return !facts.isEmpty();
    }

    /** None when the operand is not a recipient. */
    static List<String> addresses(JsonNode operand) {
        try {
            return operand.isString() ? RecipientReader.read(operand.stringValue()) : List.of();
        } catch (UnreadableException e) {
            return List.of();
        }
    }

    private static boolean sameItems(Argument list, JsonNode operand, CallValues call) {
        if (list.value().size() != operand.size()) {
            return false;
        }
        for (int i = 0; i < operand.size(); i++) {
            if (!holds(new Argument(list.name() + "/" + i, list.value().get(i)), operand.get(i), call)) {
                return false;
            }
        }
        return true;
    }

    /** A member that only the schema's default supplies need not be in the operand. */
    private static boolean sameMembers(Argument object, JsonNode operand, CallValues call) {
        int compared = 0;
        for (Map.Entry<String, JsonNode> member : object.value().properties()) {
            String name = Argument.nameOf(object.name(), member.getKey());
            JsonNode expected = operand.get(member.getKey());
            if (expected == null
                    ? call.call().wasSent(name)
                    : !holds(new Argument(name, member.getValue()), expected, call)) {
                return false;
            }
            compared += expected == null ? 0 : 1;
        }
        return compared == operand.size();
    }

    private static boolean meansTheSame(Fact fact, JsonNode operand, CallValues call) {
        if (fact instanceof AmountFact amount) {
            return operand.isNumber() && amount.value().compareTo(operand.decimalValue()) == 0;
        }
        if (fact instanceof RecipientFact recipient) {
            return Set.copyOf(addresses(operand)).equals(Set.copyOf(recipient.addresses()));
        }
        if (!operand.isString()) {
            return false;
        }
        try {
            if (fact instanceof UrlFact url) {
                UrlFact named = UrlReader.read(url.argument(), operand.stringValue());
                return named.normalized().equals(url.normalized())
                        && named.readings().containsAll(url.readings());
            }
            return fact instanceof PathFact path && samePath(path, operand.stringValue(), call);
        } catch (UnreadableException e) {
            return false;
        }
    }

    /** A folder may go by its real name, but a link and what it points to are different things to move or remove. */
    private static boolean samePath(PathFact path, String operand, CallValues call) {
        PathContext context = call.call().paths();
        String named = PathReader.normalize(operand, context);
        int slash = named.lastIndexOf('/');
        String leaf = named.substring(slash);
        if (!path.path().equals(named)) {
            if (slash == 0 || !path.path().endsWith(leaf)) {
                return false;
            }
            String folder = path.path().substring(0, path.path().length() - leaf.length());
            if (!call.folders().spellings(named.substring(0, slash)).contains(folder)) {
                return false;
            }
        }
        List<String> places = CallValues.places(path.readings());
        return places.size() == 1
                || CallValues.places(PathReader.read(operand, context)).containsAll(places.subList(1, places.size()));
    }
}
