package dev.plangate.plan;

import com.google.re2j.Pattern;
import dev.plangate.contract.Argument;
import dev.plangate.document.SafeText;
import dev.plangate.facts.Fact;
import dev.plangate.facts.PathFact;
import dev.plangate.facts.RecipientFact;
import dev.plangate.facts.ResourceFact;
import dev.plangate.facts.UrlFact;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** {@code pattern}: the whole value matches, in its normalised form if it has a role. */
record Matches(Pattern pattern) implements Condition {

    @Override
    public @Nullable Supplier<String> fault(Argument item, CallValues call) {
        JsonNode value = item.value();
        if (value.isContainer() || value.isNull()) {
            return () -> "is " + Condition.kindOf(value) + " but " + demand(item, call);
        }
        List<Fact> facts = call.facts(item.name());
        if (facts.isEmpty() && call.isUnreadable(item.name())) {
            return () -> "cannot be read as its role, and " + demand(item, call);
        }
        if (facts.isEmpty()) {
            return pattern.matches(value.asString()) ? null : () -> demand(item, call);
        }
        // A resource that is a file's URI is matched in normalised form, like any other path.
        boolean isFileUri =
                call.fact(item.name(), ResourceFact.class) != null && call.fact(item.name(), PathFact.class) != null;
        for (Fact fact : facts) {
            if (isFileUri && fact instanceof ResourceFact) {
                continue;
            }
            String evidence = fact instanceof PathFact path
                    ? mismatch(path, isFileUri ? "file://" : "", call)
                    : mismatch(fact, value);
            if (evidence != null) {
                return () -> evidence + demand(item, call);
            }
        }
        return null;
    }

    /** Null for a match; otherwise what may be said of the value. */
    private @Nullable String mismatch(PathFact path, String scheme, CallValues call) {
        for (String place : CallValues.places(path.readings())) {
            if (!pattern.matches(scheme + place) && !matchesThroughRoot(scheme, place, call)) {
                return "reads as " + SafeText.quote(scheme + place) + " but ";
            }
        }
        return null;
    }

    private @Nullable String mismatch(Fact fact, JsonNode value) {
        if (fact instanceof RecipientFact recipient) {
            for (String address : recipient.addresses()) {
                if (!pattern.matches(address)) {
                    return "reads as " + SafeText.quote(address) + " but ";
                }
            }
            return null;
        }
        if (fact instanceof UrlFact url) {
            if (url.readings().size() > 1) {
                return "has more than one reading as a URL; it needs a scheme and a plain host, and ";
            }
            return pattern.matches(url.normalized()) ? null : "";
        }
        return pattern.matches(value.asString()) ? null : "";
    }

    /** When the server's root is behind a link, a pattern written with the root's name still holds of real paths. */
    private boolean matchesThroughRoot(String scheme, String place, CallValues call) {
        return call.folders().throughRoot(place).stream().anyMatch(written -> pattern.matches(scheme + written));
    }

    private String demand(Argument item, CallValues call) {
        return call.isPayload(item.name())
                ? "must match the pattern given for it"
                : "must match the pattern " + SafeText.quote(pattern.pattern());
    }
}
