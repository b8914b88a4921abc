package dev.plangate.provenance;

import dev.plangate.document.SafeText;
import dev.plangate.facts.Call;
import dev.plangate.plan.StepResults;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Asks a run's ledger about calls and values. No answer takes longer as the ledger grows. */
public final class Tracer {
    private static final String DIGEST_MARK = " #hmac:";

    /** A card does not know a server's home folder. */
    private static final Pattern IN_A_HOME = Pattern.compile("(/root|/(?:home|Users)/[^/]+)/[^/]+");

    private Tracer() {}

    /**
     * Takes time in proportion to the call's targets; and to all its arguments if {@link #readsEveryArgument}.
     *
     * @param vouchedFor whether a plan that a person approved fixes the argument of this concrete name
     * @param asksWhenMixed see {@link Finding.Kind#MIXED}
     */
    public static Tracing trace(Ledger ledger, Call call, Predicate<String> vouchedFor, boolean asksWhenMixed) {
        List<Finding> findings = new ArrayList<>(0);
        List<Long> uses = new ArrayList<>(2);
        new Targets(ledger, call, findings, uses).trace(vouchedFor);
        if (readsEveryArgument(ledger, call)) {
            new Outflow(ledger, call, findings).trace(asksWhenMixed);
        }
        return new Tracing(findings, uses);
    }

    public static boolean readsEveryArgument(Ledger ledger, Call call) {
        return ledger.hasReadSensitive() && Outflow.isOutward(call);
    }

    /** For a request that goes outward and is no tool call. Null when these values of it may leave. */
    public static @Nullable Finding outflow(Ledger ledger, JsonNode values, String destination, boolean asksWhenMixed) {
        Source source = ledger.hasReadSensitive() ? Outflow.find(ledger, "", values) : null;
        Finding.Kind kind = source != null ? Finding.Kind.SENSITIVE : Outflow.doubt(ledger, asksWhenMixed);
        return kind == null ? null : new Finding(kind, null, destination, destination, source);
    }

    public static StepResults stepResults(Ledger ledger) {
        return (plan, step, value, call) ->
                Listing.ofStep(ledger.marker(), plan, step).holds(ledger, value, call);
    }

    /** Whether untrusted text named a value whose role is not known, as on a plan's card. */
    public static boolean wasMentioned(Ledger ledger, String value) {
        Mentioned mentioned = new Mentioned(ledger);
        if (value.contains("://")) {
            return mentioned.link(value) != null
                    || mentioned.host(Mentioned.pagesOf(value).get(0)) != null;
        }
        Matcher inHome = IN_A_HOME.matcher(value);
        return mentioned.path(value, inHome.matches() ? inHome.group(1) : null) != null
                || (value.contains(" ") && mentioned.command(value) != null)
                || (!value.contains("/") && mentioned.name(value) != null);
    }

    /** {@code safe} stands for {@code whole}, and has a keyed digest of it wherever it says less. */
    static String shown(Ledger ledger, String safe, String whole) {
        String brief = SafeText.excerpt(safe);
        return brief.equals(whole) && !whole.contains(DIGEST_MARK)
                ? brief
                : brief
                        + DIGEST_MARK
                        + HexFormat.of().toHexDigits(ledger.marker().exact(Marker.OTHER, "shown " + whole));
    }
}
