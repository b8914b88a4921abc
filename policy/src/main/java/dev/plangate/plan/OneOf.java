package dev.plangate.plan;

import dev.plangate.contract.Argument;
import dev.plangate.document.SafeText;
import dev.plangate.facts.CommandFact;
import dev.plangate.facts.Fact;
import dev.plangate.facts.PathFact;
import dev.plangate.facts.RecipientFact;
import dev.plangate.facts.UrlFact;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** {@code one_of}, and {@code equals} as a choice of one. */
record OneOf(List<JsonNode> options) implements Condition {
    /** Longer text with no role may be a payload that nobody declared. */
    private static final int LONGEST_SHOWN_WITHOUT_ROLE = 40;

    @Override
    public boolean spellsOut(Argument value, CallValues call) {
        for (JsonNode option : options) {
            if (Equality.holds(value, option, call)) {
                return true;
            }
        }
        return false;
    }

    @Override
    public @Nullable Supplier<String> fault(Argument item, CallValues call) {
        if (spellsOut(item, call) || isSeveralAllowedRecipients(item, call)) {
            return null;
        }
        return () -> found(item, call) + expected(item, call);
    }

    /** Addresses in one text are a list in all but form. */
    private boolean isSeveralAllowedRecipients(Argument item, CallValues call) {
        List<Fact> facts = call.facts(item.name());
        return options.size() > 1
                && facts.size() == 1
                && facts.get(0) instanceof RecipientFact recipient
                && options.stream()
                        .map(Equality::addresses)
                        .filter(addresses -> addresses.size() == 1)
                        .map(addresses -> addresses.get(0))
                        .toList()
                        .containsAll(recipient.addresses());
    }

    private static String found(Argument item, CallValues call) {
        PathFact path = call.fact(item.name(), PathFact.class);
        if (path != null) {
            return "reads as " + Names.listed(CallValues.places(path.readings()), SafeText::quote) + " but ";
        }
        RecipientFact recipient = call.fact(item.name(), RecipientFact.class);
        return recipient == null ? "" : "reads as " + Names.listed(recipient.addresses(), SafeText::quote) + " but ";
    }

    private String expected(Argument item, CallValues call) {
        if (call.isPayload(item.name()) || !options.stream().allMatch(option -> canShow(option, item, call))) {
            return options.size() == 1 ? "must equal the value given for it" : "must be one of the values given for it";
        }
        return (options.size() == 1 ? "must equal " : "must be one of ")
                + Names.listed(options, option -> SafeText.excerpt(option.toString()));
    }

    private static boolean canShow(JsonNode option, Argument item, CallValues call) {
        if (!option.isString()) {
            return !option.isContainer();
        }
        String text = option.stringValue();
        List<Fact> facts = call.facts(item.name());
        if (facts.stream().anyMatch(UrlFact.class::isInstance)) {
            // User info and queries are where URLs carry credentials.
            return text.chars().noneMatch(c -> c == '@' || c == '?' || c == '#');
        }
        boolean mayCarryAnything = facts.isEmpty() || facts.stream().anyMatch(CommandFact.class::isInstance);
        return !mayCarryAnything || text.length() <= LONGEST_SHOWN_WITHOUT_ROLE;
    }
}
