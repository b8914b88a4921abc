package dev.plangate.rollout;

import dev.plangate.contract.ArgumentPath;
import dev.plangate.contract.Consequence;
import dev.plangate.contract.Role;
import dev.plangate.contract.Tool;
import dev.plangate.document.Ascii;
import dev.plangate.document.CaseFold;
import dev.plangate.document.Json;
import dev.plangate.facts.AmountFact;
import dev.plangate.facts.Call;
import dev.plangate.facts.CommandFact;
import dev.plangate.facts.Fact;
import dev.plangate.facts.Facts;
import dev.plangate.facts.PathContext;
import dev.plangate.facts.PathFact;
import dev.plangate.facts.RecipientFact;
import dev.plangate.facts.ResourceFact;
import dev.plangate.facts.UrlFact;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A past call under today's contract, as far as its record allows. Each method may throw {@link Gap.Found}. */
final class RebuiltCall {
    private static final List<String> REDACTION_MARKS = List.of("[payload]", "[masked]", "omitted]", "...");

    private final PastCall past;
    private final Tool tool;
    private final Facts facts;
    /** All of them when {@link #whole}; otherwise those whose values the facts give. */
    private final ObjectNode arguments = Json.object();

    private final boolean whole;
    /** Folded; null when the record does not list them. */
    private final @Nullable Set<String> sent;

    RebuiltCall(PastCall past, Tool tool, boolean deniesPaths) {
        this.past = past;
        this.tool = tool;
        JsonNode names = past.json().path("argument_names");
        this.sent = names.isArray()
                ? names.valueStream()
                        .map(name -> CaseFold.of(name.stringValue("")))
                        .collect(Collectors.toSet())
                : null;
        this.facts = underContract(RecordedFacts.of(past, deniesPaths));
        JsonNode kept = past.json().path("arguments");
        boolean keptWhole = kept.isObject() && REDACTION_MARKS.stream().noneMatch(kept.toString()::contains);
        this.whole = keptWhole || (sent != null && sent.isEmpty());
        if (keptWhole) {
            tool.schema().withDefaults(kept).properties().forEach(it -> arguments.set(it.getKey(), it.getValue()));
        } else {
            facts.all().forEach(this::restore);
        }
    }

    /** {@code constrained} are the arguments whose values some grant looks at. */
    Call toCall(PathContext paths, List<ArgumentPath> constrained) {
        constrained.forEach(name -> Gap.CONSTRAINED_ARGUMENT.unless(isKnown(name)));
        return new Call(tool, arguments, facts, paths, arguments, facts, tier());
    }

    /** Whether the rebuilt arguments are all that the call had. */
    boolean isWhole() {
        return whole;
    }

    private boolean isKnown(ArgumentPath name) {
        return whole
                || !wasSent(name)
                || (name.segments().size() == 1 && !name.select(arguments).isEmpty());
    }

    private boolean wasSent(ArgumentPath name) {
        String first = name.segments().get(0);
        return sent == null || (first.equals("*") ? !sent.isEmpty() : sent.contains(CaseFold.of(first)));
    }

    /** The same definition chooses the same tier for the same arguments, unless a declaration now rules that out. */
    private Consequence tier() {
        Consequence then = past.consequence();
        Set<Consequence> possible = tool.contract().tiers().possible();
        boolean raisable = !facts.commands().isEmpty()
                || !tool.contract().tiers().statements().isEmpty();
        if (raisable && then == Consequence.DELETE) {
            return then;
        }
        if (then == Consequence.ACT && !tool.contract().tiers().statements().isEmpty()) {
            return then.atLeast(tool.contract().tiers().least());
        }
        if (possible.size() == 1) {
            return tool.contract().consequence();
        }
        if (then == null || !possible.contains(then)) {
            throw Gap.TIER_UNKNOWN.found();
        }
        return then;
    }

    /** Drops the facts of arguments that have lost their role, and follows a path that is now read or now written. */
    private Facts underContract(Facts then) {
        List<Fact> recorded = then.all();
        tool.contract().roles().forEach((name, role) -> {
            if (role.isChecked() && wasSent(name)) {
                Gap.ROLES_CHANGED.unless(
                        recorded.stream().anyMatch(fact -> name.covers(fact.argument()) && gives(role, fact)));
            }
        });
        List<PathFact> paths = kept(then.paths()).stream()
                .map(path -> new PathFact(path.argument(), isWritten(path), path.readings()))
                .toList();
        return new Facts(
                paths,
                kept(then.urls()),
                kept(then.recipients()),
                kept(then.commands()),
                kept(then.resources()),
                kept(then.amounts()),
                List.of());
    }

    private boolean isWritten(PathFact path) {
        Role role = roleOf(path);
        boolean byAction = !tool.contract().tiers().actions().isEmpty() && role == Role.WRITE_PATH;
        boolean asRecorded = role == Role.RESOURCE || (byAction && !tier().isMutating());
        return asRecorded ? path.write() : role == Role.WRITE_PATH;
    }

    private <F extends Fact> List<F> kept(List<F> recorded) {
        return recorded.stream().filter(fact -> roleOf(fact) != null).toList();
    }

    private boolean isFileResource(Fact fact) {
        return tool.contract().roles().entrySet().stream()
                .anyMatch(role ->
                        role.getValue() == Role.RESOURCE && role.getKey().covers(fact.argument()));
    }

    private @Nullable Role roleOf(Fact fact) {
        return tool.contract().roles().entrySet().stream()
                .filter(role -> role.getKey().covers(fact.argument()) && gives(role.getValue(), fact))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElseGet(() -> fact instanceof PathFact && isFileResource(fact) ? Role.RESOURCE : null);
    }

    private static boolean gives(Role role, Fact fact) {
        return switch (role) {
            case READ_PATH, WRITE_PATH -> fact instanceof PathFact;
            case URL -> fact instanceof UrlFact;
            case RECIPIENT -> fact instanceof RecipientFact;
            case COMMAND -> fact instanceof CommandFact;
            case RESOURCE -> fact instanceof ResourceFact;
            case AMOUNT -> fact instanceof AmountFact;
            case GATE, PAYLOAD -> false;
        };
    }

    /** A record spells a number as text, so only the schema can say which it was. */
    private void restore(Fact fact) {
        String name = fact.argument();
        String type = tool.definition()
                .inputSchema()
                .path("properties")
                .path(name)
                .path("type")
                .stringValue("");
        boolean numeric = type.equals("integer") || type.equals("number");
        if (name.contains("/") || name.contains("~")) {
            return;
        }
        if (fact instanceof PathFact path && roleOf(path) != Role.RESOURCE) {
            arguments.put(name, path.path());
        } else if (fact instanceof AmountFact amount && numeric) {
            arguments.put(name, amount.value());
        } else if (fact instanceof ResourceFact resource && RecordedFacts.isWhole(resource.value())) {
            if (type.equals("string") || !isInteger(resource.value())) {
                arguments.put(name, resource.value());
            } else if (numeric) {
                arguments.put(name, new BigInteger(resource.value()));
            }
        }
    }

    static boolean isInteger(String text) {
        String digits = text.startsWith("-") ? text.substring(1) : text;
        return Ascii.isDigits(digits) && new BigInteger(text).toString().equals(text);
    }
}
