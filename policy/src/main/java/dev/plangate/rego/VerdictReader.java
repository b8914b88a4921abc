package dev.plangate.rego;

import dev.plangate.decision.Reason;
import dev.plangate.decision.ReasonCode;
import dev.plangate.document.SafeText;
import dev.plangate.grant.ApplicableRules;
import dev.plangate.grant.LeaseLimits;
import dev.plangate.grant.Mode;
import dev.plangate.grant.ServerAccess;
import dev.plangate.rego.value.ArrayValue;
import dev.plangate.rego.value.BooleanValue;
import dev.plangate.rego.value.NumberValue;
import dev.plangate.rego.value.ObjectValue;
import dev.plangate.rego.value.StringValue;
import dev.plangate.rego.value.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads the decision document of either engine. Nothing is ignored or defaulted: a document that could be read in two
 * ways is a {@link PolicyException}.
 */
final class VerdictReader {
    private static final StringValue OUTCOME = StringValue.of("outcome");
    private static final StringValue GRANT = StringValue.of("grant");
    private static final StringValue DENIALS = StringValue.of("denials");
    private static final StringValue ASKS = StringValue.of("asks");
    private static final StringValue SESSION = StringValue.of("session");
    private static final StringValue WAIVED = StringValue.of("waived");

    private static final List<StringValue> ALLOW_KEYS = List.of(OUTCOME, GRANT, WAIVED);
    private static final List<StringValue> ASK_KEYS = List.of(OUTCOME, GRANT, ASKS, SESSION);
    private static final List<StringValue> DENY_KEYS = List.of(OUTCOME, DENIALS);
    private static final List<StringValue> REASON_KEYS = List.of(
            StringValue.of("code"),
            StringValue.of("argument"),
            StringValue.of("message"),
            StringValue.of("rule"),
            StringValue.of("value"));

    private static final List<ReasonCode> ASKING = List.of(
            ReasonCode.APPROVAL_REQUIRED, ReasonCode.DERIVED_TARGET, ReasonCode.SENSITIVE_FLOW, ReasonCode.LEDGER_FULL);

    private VerdictReader() {}

    /** {@code document} is null when the decision is undefined. */
    static Verdict read(@Nullable Value document, ApplicableRules access) {
        if (document == null) {
            throw malformed(
                    "is undefined; is the policy loaded, and written for input version " + PolicyInput.VERSION + "?");
        }
        if (!(document instanceof ObjectValue decision) || !(decision.get(OUTCOME) instanceof StringValue outcome)) {
            throw malformed("is not an object with an outcome");
        }
        return switch (outcome.text()) {
            case "allow" -> allow(only(decision, ALLOW_KEYS, "allows"), access);
            case "ask" -> ask(only(decision, ASK_KEYS, "asks"), access);
            case "deny" -> deny(only(decision, DENY_KEYS, "denies"));
            default -> throw malformed("has the unknown outcome " + SafeText.quote(outcome.text()));
        };
    }

    private static Verdict allow(ObjectValue decision, ApplicableRules access) {
        List<Reason> waived = waived(decision, access);
        boolean enforced = access.mode() == Mode.ENFORCE;
        if (decision.get(GRANT) == null && !waived.isEmpty()) {
            return new Verdict(List.of(), List.of(), false, null, List.of(), waived, enforced);
        }
        int grant = grant(decision);
        return new Verdict(List.of(), List.of(), false, grant, approvers(grant, access), waived, enforced);
    }

    private static Verdict ask(ObjectValue decision, ApplicableRules access) {
        if (access.mode() == Mode.OBSERVE) {
            throw malformed("asks, though the policy is only observed");
        }
        if (access instanceof ServerAccess) {
            throw malformed("asks about a resource or a prompt");
        }
        List<Reason> asks = reasons(decision, ASKS);
        if (!asks.stream().allMatch(ask -> ASKING.stream().anyMatch(ask::is) && ask.rule() != null)) {
            throw malformed("has an ask without the code approval_required and a rule");
        }
        if (!(decision.get(SESSION) instanceof BooleanValue session)) {
            throw malformed("asks without saying whether a session may be approved");
        }
        int grant = grant(decision);
        return new Verdict(List.of(), asks, session.isTrue(), grant, approvers(grant, access), List.of(), true);
    }

    private static Verdict deny(ObjectValue decision) {
        List<Reason> denials = reasons(decision, DENIALS);
        if (denials.stream().anyMatch(denial -> denial.is(ReasonCode.APPROVAL_REQUIRED))) {
            throw malformed("denies with the code approval_required");
        }
        return new Verdict(denials, List.of(), false, null, List.of(), List.of(), true);
    }

    private static List<Reason> waived(ObjectValue decision, ApplicableRules access) {
        if (decision.get(WAIVED) == null) {
            return List.of();
        }
        if (access.mode() == Mode.ENFORCE) {
            throw malformed("waives reasons, though the policy is enforced");
        }
        return reasons(decision, WAIVED);
    }

    private static int grant(ObjectValue decision) {
        if (decision.get(GRANT) instanceof NumberValue index
                && index.isLong()
                && index.longValue() == (int) index.longValue()) {
            return (int) index.longValue();
        }
        throw malformed("does not give the index of the grant that covers the call");
    }

    private static List<String> approvers(int grant, ApplicableRules access) {
        return access.approvers(grant)
                .orElseThrow(() -> malformed("cites grant " + grant + ", which does not name this agent and tool"));
    }

    private static List<Reason> reasons(ObjectValue decision, StringValue key) {
        if (!(decision.get(key) instanceof ArrayValue list) || list.isEmpty()) {
            throw malformed("has no list of reasons under " + key);
        }
        return list.values().stream().map(VerdictReader::reason).toList();
    }

    private static Reason reason(Value value) {
        if (!(value instanceof ObjectValue reason)) {
            throw malformed("has a reason that is not an object");
        }
        only(reason, REASON_KEYS, "has a reason");
        String code = text(reason, "code");
        String message = text(reason, "message");
        if (code == null || !ReasonTexts.isCode(code) || message == null || message.isBlank()) {
            throw malformed("has a reason without a message, or without a code of lower-case letters, digits and _");
        }
        // Shortening a value, as the other texts are, could make an approval of one value cover another.
        String about = text(reason, "value");
        if (about != null && about.length() > ReasonTexts.LONGEST) {
            throw malformed("has a reason whose value is longer than " + ReasonTexts.LONGEST + " characters");
        }
        String argument = text(reason, "argument");
        String rule = text(reason, "rule");
        return new Reason(
                code,
                argument == null ? null : SafeText.excerpt(argument),
                ReasonTexts.shown(message),
                rule == null ? null : SafeText.excerpt(LeaseLimits.placeOf(rule)),
                about);
    }

    private static @Nullable String text(ObjectValue reason, String key) {
        Value member = reason.get(key);
        if (member == null) {
            return null;
        }
        if (member instanceof StringValue string) {
            return string.text();
        }
        throw malformed("has a reason whose " + key + " is not text");
    }

    private static ObjectValue only(ObjectValue object, List<StringValue> known, String what) {
        int present = 0;
        for (int i = 0; i < known.size(); i++) {
            present += object.get(known.get(i)) == null ? 0 : 1;
        }
        if (present < object.size()) {
            throw malformed(what + " with keys other than " + known);
        }
        return object;
    }

    private static PolicyException malformed(String cause) {
        return new PolicyException("the policy's decision " + cause);
    }
}
