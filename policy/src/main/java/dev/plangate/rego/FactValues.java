package dev.plangate.rego;

import dev.plangate.contract.Argument;
import dev.plangate.contract.Consequence;
import dev.plangate.contract.Contract;
import dev.plangate.contract.Source;
import dev.plangate.document.SafeText;
import dev.plangate.facts.AmountFact;
import dev.plangate.facts.Call;
import dev.plangate.facts.CommandFact;
import dev.plangate.facts.DestructiveCommands;
import dev.plangate.facts.Fact;
import dev.plangate.facts.Facts;
import dev.plangate.facts.PathFact;
import dev.plangate.facts.PathReading;
import dev.plangate.facts.RecipientFact;
import dev.plangate.facts.ResourceFact;
import dev.plangate.facts.Secrets;
import dev.plangate.facts.UrlFact;
import dev.plangate.facts.UrlReading;
import dev.plangate.grant.Access.Violation;
import dev.plangate.rego.value.ArrayValue;
import dev.plangate.rego.value.BooleanValue;
import dev.plangate.rego.value.NumberValue;
import dev.plangate.rego.value.ObjectShape;
import dev.plangate.rego.value.ObjectValue;
import dev.plangate.rego.value.StringValue;
import dev.plangate.rego.value.Value;
import dev.plangate.rego.value.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** Builds {@code input.facts}. Each reading of a value is an entry of its own, so every one must pass. */
final class FactValues {
    private static final ObjectShape FACTS = ObjectShape.of(
            "paths", "urls", "recipients", "commands", "lists", "violations", "unreadable", "resources", "amounts");
    private static final ObjectShape PATH = ObjectShape.of("folded", "path", "access", "argument");
    private static final ObjectShape OTHER_PATH = ObjectShape.of("folded", "path", "access", "argument", "via");
    private static final ObjectShape DENY_ONLY_PATH = ObjectShape.of("folded", "path", "access", "argument", "reaches");
    private static final ObjectShape OTHER_DENY_ONLY_PATH =
            ObjectShape.of("folded", "path", "access", "argument", "via", "reaches");
    private static final ObjectShape URL =
            ObjectShape.of("port", "host", "is_address", "is_public", "scheme", "argument");
    private static final ObjectShape RECIPIENT = ObjectShape.of("address", "argument");
    private static final ObjectShape COMMAND = ObjectShape.of("plain", "words", "shown", "argument", "destructive");
    private static final ObjectShape VALUE = ObjectShape.of("value", "argument");
    private static final ObjectShape LIST = ObjectShape.of("items", "argument");
    private static final ObjectShape VIOLATION = ObjectShape.of("grant", "reason");

    private static final StringValue READ = StringValue.of("read");
    private static final StringValue WRITE = StringValue.of("write");
    private static final String DIGEST_MARK = " #hmac:";
    private static final int DIGEST_LENGTH = 32;

    private FactValues() {}

    /** With no violations yet. */
    static Value of(Call call, UnaryOperator<String> digest) {
        Value commands = ArrayValue.of(call.facts().commands(), fact -> command(fact, call.consequence(), digest));
        return of(call.facts(), commands, lists(call));
    }

    static Value of(Facts facts) {
        return of(facts, ArrayValue.EMPTY, ArrayValue.EMPTY);
    }

    static Value withViolations(ObjectValue facts, List<Violation> violations) {
        return facts.toBuilder()
                .put("violations", ArrayValue.of(violations, FactValues::violation))
                .build();
    }

    private static Value of(Facts facts, Value commands, Value lists) {
        return FACTS.with(
                paths(facts.paths()),
                urls(facts.urls()),
                recipients(facts.recipients()),
                commands,
                lists,
                ArrayValue.EMPTY,
                ArrayValue.of(facts.unreadable(), reason -> Values.fromJson(reason.toJson())),
                ArrayValue.of(facts.resources(), FactValues::resource),
                ArrayValue.of(facts.amounts(), FactValues::amount));
    }

    private static Value paths(List<PathFact> facts) {
        List<Value> paths = new ArrayList<>(facts.size());
        for (PathFact fact : facts) {
            StringValue argument = StringValue.of(fact.argument());
            StringValue access = fact.write() ? WRITE : READ;
            for (PathReading reading : fact.readings()) {
                StringValue folded = StringValue.of(reading.folded());
                StringValue path = StringValue.of(reading.path());
                boolean plain = reading.path().equals(fact.path());
                if (reading.isForDenyOnly()) {
                    StringValue reaches = StringValue.of(reading.place());
                    paths.add(
                            plain
                                    ? DENY_ONLY_PATH.with(folded, path, access, argument, reaches)
                                    : OTHER_DENY_ONLY_PATH.with(
                                            folded, path, access, argument, StringValue.of(fact.path()), reaches));
                } else {
                    paths.add(
                            plain
                                    ? PATH.with(folded, path, access, argument)
                                    : OTHER_PATH.with(folded, path, access, argument, StringValue.of(fact.path())));
                }
            }
        }
        return ArrayValue.of(paths);
    }

    /** A URL's user info, path and query stay out, so no rule can put them in a message. */
    private static Value urls(List<UrlFact> facts) {
        List<Value> urls = new ArrayList<>(facts.size());
        for (UrlFact fact : facts) {
            for (UrlReading reading : fact.readings()) {
                urls.add(URL.with(
                        NumberValue.of(reading.port()),
                        StringValue.of(reading.host()),
                        BooleanValue.of(reading.isAddress()),
                        BooleanValue.of(reading.isPublic()),
                        StringValue.of(reading.scheme()),
                        StringValue.of(fact.argument())));
            }
        }
        return ArrayValue.of(urls);
    }

    private static Value recipients(List<RecipientFact> facts) {
        List<Value> recipients = new ArrayList<>(facts.size());
        for (RecipientFact fact : facts) {
            for (String address : fact.addresses()) {
                recipients.add(RECIPIENT.with(StringValue.of(address), StringValue.of(fact.argument())));
            }
        }
        return ArrayValue.of(recipients);
    }

    private static Value command(CommandFact fact, Consequence tier, UnaryOperator<String> digest) {
        String form = tier == Consequence.DELETE ? DestructiveCommands.formIn(fact) : null;
        return COMMAND.with(
                BooleanValue.of(fact.plain()),
                ArrayValue.ofStrings(fact.words()),
                StringValue.of(shown(fact, digest)),
                StringValue.of(fact.argument()),
                form == null ? BooleanValue.of(false) : StringValue.of(form));
    }

    /** Safe to show, yet different for each command, because a session approval covers whatever has the same text. */
    private static String shown(CommandFact fact, UnaryOperator<String> digest) {
        String command = fact.text();
        String safe = SafeText.excerpt(Secrets.maskWords(fact.words()));
        return safe.equals(command) && !command.contains(DIGEST_MARK)
                ? safe
                : safe + DIGEST_MARK + digest.apply(command).substring(0, DIGEST_LENGTH);
    }

    /**
     * The number of targets under each of the contract's arguments; counted only when there is a limit. In a call that
     * cannot be taken back, a list that holds no target counts too.
     */
    private static Value lists(Call call) {
        Contract contract = call.tool().contract();
        boolean byDefault = contract.sourceOf("max_items") == Source.DEFAULT;
        if (contract.maxItems() == null || (byDefault && !call.consequence().isMutating())) {
            return ArrayValue.EMPTY;
        }
        List<Fact> all = call.facts().all();
        List<Value> lists = new ArrayList<>();
        contract.roles().forEach((name, role) -> {
            if (role.isTarget()) {
                long items = 0;
                for (Fact fact : all) {
                    if (name.covers(fact.argument())) {
                        items += fact instanceof RecipientFact recipient
                                ? recipient.addresses().size()
                                : 1;
                    }
                }
                lists.add(LIST.with(NumberValue.of(items), StringValue.of(name.toString())));
            }
        });
        if (call.consequence().isIrreversible()) {
            call.arguments().forEachEntry((key, value) -> {
                String name = Argument.nameOf("", key);
                if (value.isArray() && all.stream().noneMatch(fact -> isWithin(fact.argument(), name))) {
                    lists.add(LIST.with(NumberValue.of(value.size()), StringValue.of(name)));
                }
            });
        }
        return ArrayValue.of(lists);
    }

    private static boolean isWithin(String argument, String name) {
        return argument.equals(name) || argument.startsWith(name + "/");
    }

    private static Value violation(Violation violation) {
        return VIOLATION.with(
                NumberValue.of(violation.grant()),
                Values.fromJson(violation.reason().toJson()));
    }

    private static Value resource(ResourceFact fact) {
        return VALUE.with(StringValue.of(fact.value()), StringValue.of(fact.argument()));
    }

    private static Value amount(AmountFact fact) {
        return VALUE.with(NumberValue.of(fact.value()), StringValue.of(fact.argument()));
    }
}
