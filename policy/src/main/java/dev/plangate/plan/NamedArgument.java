package dev.plangate.plan;

import dev.plangate.contract.Argument;
import dev.plangate.contract.ArgumentPath;
import dev.plangate.document.Field;
import dev.plangate.facts.RecipientFact;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A nested name with its constraint: finds the values, and checks that they are there and not too many. */
record NamedArgument(ArgumentPath path, Constraint constraint, List<Member> members) {

    /** For {@code edits/file}: whatever {@code edits} holds must have a {@code file}. */
    record Member(ArgumentPath holder, ArgumentPath key) {}

    static NamedArgument read(String name, Field constraint) {
        ArgumentPath path = ArgumentPath.read(name, constraint);
        List<String> parts = Arrays.asList(name.split("/", -1));
        List<Member> members = new ArrayList<>();
        for (int i = 1; i < parts.size(); i++) {
            String key = parts.get(i);
            if (!key.equals("*") && !key.chars().allMatch(c -> c >= '0' && c <= '9')) {
                members.add(
                        new Member(ArgumentPath.parse(String.join("/", parts.subList(0, i))), ArgumentPath.parse(key)));
            }
        }
        return new NamedArgument(path, Constraint.read(constraint), List.copyOf(members));
    }

    /** The first fault among the values that {@link #path()} selects. */
    @Nullable
    Violation check(List<Argument> values, CallValues call) {
        if (path.segments().size() > 1) {
            List<Argument> blocked = new ArrayList<>(0);
            path.selectItems(call.call().arguments(), blocked::add);
            if (!blocked.isEmpty()) {
                // Some servers parse such text as JSON, and would find values in it that nobody judged.
                return violation(blocked.get(0).name(), "is text but must be a list or an object");
            }
        }
        String missing = constraint.optional() ? null : firstMissing(values, call);
        if (missing != null && call.call().toolHas(path)) {
            return violation(missing, "is missing but must be given");
        }
        for (Argument value : values) {
            Violation violation = constraint.check(value, call);
            if (violation != null) {
                return violation;
            }
        }
        Integer maxItems = constraint.maxItems();
        return maxItems == null ? null : checkCount(values, maxItems, call);
    }

    private @Nullable String firstMissing(List<Argument> values, CallValues call) {
        if (values.isEmpty()) {
            return path.toString();
        }
        for (Member member : members) {
            for (Argument holder : member.holder.selectItems(call.call().arguments())) {
                if (member.key.select(holder.value()).isEmpty()) {
                    return holder.name() + "/" + member.key;
                }
            }
        }
        return null;
    }

    /** Each list is counted alone. Single values, of which a nested name can find many, are counted together. */
    private @Nullable Violation checkCount(List<Argument> values, int maxItems, CallValues call) {
        int singles = 0;
        for (Argument value : values) {
            int targets = targetsIn(value, call);
            if (value.value().isArray()) {
                int count = Math.max(value.value().size(), targets);
                if (count > maxItems) {
                    return tooMany(value.name(), count, maxItems);
                }
            } else if (!value.value().isNull()) {
                singles += Math.max(1, targets);
            }
        }
        return singles > maxItems ? tooMany(path.toString(), singles, maxItems) : null;
    }

    /** Sees through lists of lists, and through several addresses in one text. */
    private static int targetsIn(Argument value, CallValues call) {
        if (value.value().isArray()) {
            int count = 0;
            for (int i = 0; i < value.value().size(); i++) {
                count += targetsIn(
                        new Argument(value.name() + "/" + i, value.value().get(i)), call);
            }
            return count;
        }
        RecipientFact recipient = call.fact(value.name(), RecipientFact.class);
        return recipient == null
                ? Math.min(1, call.facts(value.name()).size())
                : recipient.addresses().size();
    }

    private Violation tooMany(String name, int count, int maxItems) {
        return violation(name, "has " + count + " items but may have at most " + maxItems);
    }

    private Violation violation(String name, String fault) {
        return new Violation(name, constraint.rule(), () -> fault);
    }
}
