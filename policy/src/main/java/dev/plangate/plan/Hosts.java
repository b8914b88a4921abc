package dev.plangate.plan;

import dev.plangate.contract.Argument;
import dev.plangate.document.SafeText;
import dev.plangate.facts.EgressPattern;
import dev.plangate.facts.UnreadableException;
import dev.plangate.facts.UrlFact;
import dev.plangate.facts.UrlReading;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** {@code hosts}: the value, read as a URL whatever its role, leads only where these egress patterns allow. */
record Hosts(List<EgressPattern> patterns) implements Condition {

    @Override
    public @Nullable Supplier<String> fault(Argument item, CallValues call) {
        if (!item.value().isString()) {
            return () -> "is " + Condition.kindOf(item.value()) + " but must be a URL on " + shown();
        }
        UrlFact url;
        try {
            url = call.urlOf(item);
        } catch (UnreadableException e) {
            return () -> "must be a URL on " + shown() + ", but " + e.getMessage();
        }
        for (UrlReading reading : url.readings()) {
            if (!allows(reading)) {
                return () -> call.isPayload(item.name())
                        ? "must be a URL on " + shown()
                        : "leads to " + SafeText.quote(reading.hostAndPort()) + " but must stay on " + shown();
            }
        }
        return null;
    }

    private boolean allows(UrlReading reading) {
        for (EgressPattern pattern : patterns) {
            if (pattern.matches(reading)) {
                return true;
            }
        }
        return false;
    }

    private String shown() {
        return Names.listed(patterns, pattern -> SafeText.quote(pattern.text()));
    }
}
