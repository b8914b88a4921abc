package dev.plangate.rego;

import dev.plangate.decision.Reason;
import dev.plangate.document.SafeText;
import dev.plangate.document.Sha256;
import dev.plangate.rego.value.ArrayValue;
import dev.plangate.rego.value.BooleanValue;
import dev.plangate.rego.value.CollectionValue;
import dev.plangate.rego.value.ObjectValue;
import dev.plangate.rego.value.SetValue;
import dev.plangate.rego.value.StringValue;
import dev.plangate.rego.value.Value;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One member of an own {@code deny} or {@code ask}. Nothing is ignored: what cannot be read is a
 * {@link PolicyException}.
 *
 * @param session whether a person may approve it for the session
 */
record OwnReason(Reason reason, boolean session) {
    static final String DENIED = "custom_denied";

    private static final String ASKED = "approval_required";
    /** With it, no own rule has a stock rule's name, and so none shares its session approvals. */
    private static final String RULE_PREFIX = "custom.";

    private static final List<String> DENY_KEYS = List.of("message", "rule", "argument", "code");
    private static final List<String> ASK_KEYS = List.of("message", "rule", "argument", "value", "session");
    /** These would tell the agent that a person is involved, or that the call may have run. */
    private static final Set<String> MISLEADING_CODES =
            Set.of(ASKED, "approval_denied", "approval_expired", "outcome_unknown", "result_withheld");

    private static final int MOST_DENIALS = 10;
    private static final int MOST_ASKS = 100;

    /** One call can have thousands of faults, and a few are enough to answer it. */
    static List<Reason> denials(@Nullable Value deny) {
        return members(deny, "deny").stream()
                .limit(MOST_DENIALS)
                .map(member -> denial(member).reason())
                .toList();
    }

    /** Never cut short: a person must see all that an approval lets through. */
    static List<OwnReason> asks(@Nullable Value ask) {
        List<Value> members = members(ask, "ask");
        if (members.size() > MOST_ASKS) {
            throw malformed("ask", "has " + members.size() + " members, and a person is shown at most " + MOST_ASKS);
        }
        return members.stream().map(OwnReason::ask).toList();
    }

    /** A server sends a set as an array. */
    private static List<Value> members(@Nullable Value rule, String which) {
        if (rule == null) {
            return List.of();
        }
        if (!(rule instanceof SetValue) && !(rule instanceof ArrayValue)) {
            throw malformed(which, "is not a set; write `" + which + " contains MESSAGE if ...`");
        }
        return ((CollectionValue) rule).values();
    }

    private static OwnReason denial(Value member) {
        ObjectValue object = object(member, DENY_KEYS, "deny");
        String code = Objects.requireNonNullElse(name(object, "code", "deny"), DENIED);
        if (MISLEADING_CODES.contains(code)) {
            throw malformed("deny", "has the code " + code + ", which is the gateway's own");
        }
        String rule = Objects.requireNonNullElse(name(object, "rule", "deny"), "deny");
        return new OwnReason(
                new Reason(
                        code,
                        argument(object, "deny"),
                        ReasonTexts.shown(message(object, "deny")),
                        RULE_PREFIX + rule,
                        null),
                false);
    }

    private static OwnReason ask(Value member) {
        ObjectValue object = object(member, ASK_KEYS, "ask");
        String message = message(object, "ask");
        String rule = name(object, "rule", "ask");
        String value = text(object, "value", "ask");
        if (value != null && value.length() > ReasonTexts.LONGEST) {
            throw malformed("ask", "has a value longer than " + ReasonTexts.LONGEST + " characters");
        }
        if (!(Objects.requireNonNullElse(object.get("session"), BooleanValue.FALSE) instanceof BooleanValue session)) {
            throw malformed("ask", "has a session that is not true or false");
        }
        if (session.isTrue() && rule == null) {
            throw malformed("ask", "offers a session without naming its rule");
        }
        // Approvals tell reasons apart by rule, so a yes to one nameless question must not answer another.
        String name = rule != null ? rule : "ask#" + Sha256.hex(message).substring(0, 8);
        return new OwnReason(
                new Reason(ASKED, argument(object, "ask"), ReasonTexts.shown(message), RULE_PREFIX + name, value),
                session.isTrue());
    }

    private static ObjectValue object(Value member, List<String> keys, String which) {
        if (member instanceof StringValue) {
            return ObjectValue.builder().put("message", member).build();
        }
        if (!(member instanceof ObjectValue object)) {
            throw malformed(which, "has a member that is neither a message nor an object");
        }
        if (keys.stream().filter(key -> object.get(key) != null).count() < object.size()) {
            throw malformed(which, "has an object with keys other than " + String.join(", ", keys));
        }
        return object;
    }

    private static String message(ObjectValue object, String which) {
        String message = text(object, "message", which);
        if (message == null || message.isBlank()) {
            throw malformed(which, "has a member without a message");
        }
        return message;
    }

    private static @Nullable String argument(ObjectValue object, String which) {
        String argument = text(object, "argument", which);
        return argument == null ? null : SafeText.excerpt(argument);
    }

    private static @Nullable String name(ObjectValue object, String key, String which) {
        String name = text(object, key, which);
        if (name != null && !ReasonTexts.isCode(name)) {
            throw malformed(which, "has a " + key + " that is not up to 64 lower-case letters, digits and _");
        }
        return name;
    }

    private static @Nullable String text(ObjectValue object, String key, String which) {
        Value member = object.get(key);
        if (member == null) {
            return null;
        }
        if (member instanceof StringValue string) {
            return string.text();
        }
        throw malformed(which, "has a member whose " + key + " is not text");
    }

    private static PolicyException malformed(String which, String cause) {
        return new PolicyException(OwnRules.PACKAGE + "." + which + " " + cause);
    }
}
