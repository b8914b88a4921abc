package dev.plangate.facts;

import dev.plangate.contract.Argument;
import dev.plangate.contract.ArgumentPath;
import dev.plangate.contract.Consequence;
import dev.plangate.contract.Role;
import dev.plangate.contract.Tool;
import dev.plangate.decision.Reason;
import dev.plangate.decision.ReasonCode;
import dev.plangate.document.Json;
import dev.plangate.document.SafeText;
import dev.plangate.document.WireNames;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import tools.jackson.databind.JsonNode;

/** Reads each argument that has a role. */
public final class FactExtractor {
    private static final int MAX_VALUES = 10_000;
    private static final int MAX_PATH_TEXT = 500_000;
    private static final int MAX_REFUSALS = 10;
    private static final int MAX_RESOURCE_LENGTH = 8192;
    private static final List<String> LISTS_OF_COMMANDS =
            List.of("commands", "cmds", "scripts", "lines", "steps", "statements", "queries");

    private final Tool tool;
    private final Consequence tier;
    private final JsonNode sent;
    private final PathContext context;
    private final List<PathFact> paths = new ArrayList<>();
    private final List<UrlFact> urls = new ArrayList<>();
    private final List<RecipientFact> recipients = new ArrayList<>();
    private final List<CommandFact> commands = new ArrayList<>();
    private final List<ResourceFact> resources = new ArrayList<>();
    private final List<AmountFact> amounts = new ArrayList<>();
    private final List<Reason> unreadable = new ArrayList<>();
    private int values;
    private long pathText;

    private FactExtractor(Tool tool, Consequence tier, JsonNode sent, PathContext context) {
        this.tool = tool;
        this.tier = tier;
        this.sent = sent;
        this.context = context;
    }

    /** {@code judged} is what was {@code sent}, with defaults filled in. */
    static Facts extract(Tool tool, JsonNode judged, JsonNode sent, PathContext context) {
        return tool.contract().roles().isEmpty()
                ? Facts.NONE
                : new FactExtractor(tool, tool.contract().tiers().of(judged), sent, context).readAll(judged);
    }

    /** Whether making a {@link Call} may block on the disk, and so must stay off an event loop. */
    public static boolean touchesDisk(Tool tool, PathContext context) {
        if (context.local()) {
            for (Role role : tool.contract().roles().values()) {
                if (role.isPath() || role == Role.RESOURCE) {
                    return true;
                }
            }
        }
        return false;
    }

    private Facts readAll(JsonNode judged) {
        for (Map.Entry<ArgumentPath, Role> entry : tool.contract().roles().entrySet()) {
            Role role = tool.contract().roleAt(entry.getKey(), entry.getValue(), tier);
            if (role.isChecked()) {
                for (Argument argument : entry.getKey().select(judged, text -> readInPlaceOfList(text, role))) {
                    readList(entry.getKey(), argument, role);
                }
            }
        }
        if (context.local() && !paths.isEmpty() && unreadable.isEmpty()) {
            addFolderContents();
        }
        return new Facts(
                frozen(paths),
                frozen(urls),
                frozen(recipients),
                frozen(commands),
                frozen(resources),
                frozen(amounts),
                frozen(unreadable));
    }

    private void readList(ArgumentPath path, Argument argument, Role role) {
        JsonNode value = argument.value();
        // An item may be a text or an object, whose members then have the roles.
        if (value.isObject() && tool.contract().hasTargetInside(path)) {
            return;
        }
        if (!value.isArray() || (role == Role.COMMAND && isWordList(argument))) {
            readOne(argument, role);
            return;
        }
        for (int i = 0; i < value.size() && values <= MAX_VALUES; i++) {
            readList(path, new Argument(argument.name() + "/" + i, value.get(i)), role);
        }
    }

    /** A list is one of commands if its name says so, or if its first item is itself several words. */
    private static boolean isWordList(Argument list) {
        JsonNode first = list.value().path(0);
        String name = list.name().toLowerCase(Locale.ROOT);
        return first.isString()
                && !Texts.containsAny(first.stringValue(), " \t\n")
                && LISTS_OF_COMMANDS.stream().noneMatch(name::endsWith);
    }

    /** Some servers parse text as JSON where they expect a list or an object, which would hide the targets in it. */
    private void readInPlaceOfList(Argument text, Role role) {
        String value = Texts.trim(text.value().stringValue());
        if (value.startsWith("[") || value.startsWith("{")) {
            refuse(text, role, "it is JSON inside text; send the list or object itself");
        }
    }

    private void readOne(Argument argument, Role role) {
        if (argument.value().isNull() || values > MAX_VALUES || unreadable.size() == MAX_REFUSALS) {
            return;
        }
        if (++values > MAX_VALUES) {
            unreadable.add(ReasonCode.LIMIT_EXCEEDED.because(
                    SafeText.excerpt(argument.name()),
                    "The call has more than " + MAX_VALUES + " targets. Split it into smaller calls."));
            return;
        }
        try {
            read(argument.name(), argument.value(), role);
        } catch (UnreadableException e) {
            // Schemas often write "not given" as an empty default. An empty path, though, is the current folder.
            boolean emptyDefault = !role.isPath()
                    && "".equals(argument.value().stringValue(null))
                    && !ArgumentPath.valueAt(sent, argument.name()).isString();
            if (!emptyDefault) {
                refuse(argument, role, e.getMessage());
            }
        }
    }

    private void read(String name, JsonNode value, Role role) {
        switch (role) {
            case READ_PATH, WRITE_PATH ->
                paths.add(new PathFact(name, role == Role.WRITE_PATH, readPath(target(value), context)));
            case URL -> urls.add(UrlReader.read(name, target(value)));
            case RECIPIENT -> {
                String text = targetOrNumber(value);
                if (!text.isEmpty()) {
                    recipients.add(new RecipientFact(name, RecipientReader.read(text)));
                }
            }
            case COMMAND ->
                commands.add(
                        value.isArray()
                                ? CommandReader.readWords(
                                        name,
                                        value.valueStream()
                                                .map(FactExtractor::text)
                                                .toList())
                                : CommandReader.read(name, text(value)));
            case RESOURCE -> readResource(name, targetOrNumber(value));
            case AMOUNT -> amounts.add(new AmountFact(name, AmountReader.read(value)));
            case GATE, PAYLOAD -> {}
        }
    }

    private List<PathReading> readPath(String text, PathContext where) {
        if (pathText >= MAX_PATH_TEXT) {
            throw new UnreadableException(
                    "the readings of the call's paths pass " + MAX_PATH_TEXT + " characters; split the call");
        }
        List<PathReading> readings = PathReader.read(text, where);
        pathText += (long) text.length() * readings.size();
        return readings;
    }

    private void readResource(String name, String value) {
        Texts.requireAtMost(MAX_RESOURCE_LENGTH, value);
        Texts.requireOneLine(value);
        String uri = Texts.trim(value).replace("\t", "");
        if (PathSyntax.isFileUri(uri)) {
            // Without the root, because a server that expects a URI does not take it for a relative path.
            List<PathReading> readings = readPath(uri, new PathContext(null, context.local(), context.home()));
            paths.add(new PathFact(name, tier.isMutating(), readings));
        }
        resources.add(new ResourceFact(name, value));
    }

    private void addFolderContents() {
        FolderContents contents = FolderContents.carriedBy(tool, tier);
        if (contents != null) {
            updatePaths(fact -> contents.isDestination(fact) ? fact : contents.atSource(fact));
            updatePaths(fact -> contents.isDestination(fact) ? contents.atDestination(fact) : fact);
        }
    }

    private void updatePaths(UnaryOperator<PathFact> update) {
        for (int i = 0; i < paths.size() && unreadable.isEmpty(); i++) {
            PathFact fact = paths.get(i);
            try {
                paths.set(i, update.apply(fact));
            } catch (UnreadableException e) {
                Argument argument = new Argument(fact.argument(), Json.object().stringNode(fact.path()));
                refuse(argument, fact.write() ? Role.WRITE_PATH : Role.READ_PATH, e.getMessage());
            }
        }
    }

    private void refuse(Argument argument, Role role, String cause) {
        if (unreadable.size() == MAX_REFUSALS) {
            return;
        }
        ReasonCode code = switch (role) {
            case READ_PATH, WRITE_PATH -> ReasonCode.PATH_DENIED;
            case URL, RECIPIENT -> ReasonCode.EGRESS_DENIED;
            case COMMAND -> ReasonCode.COMMAND_DENIED;
            case RESOURCE, AMOUNT, GATE, PAYLOAD -> ReasonCode.ARGUMENT_DENIED;
        };
        String message = "The argument " + SafeText.quote(argument.name()) + " cannot be read as its role, "
                + WireNames.of(role) + ": " + cause + ".";
        unreadable.add(code.because(SafeText.excerpt(argument.name()), message).under("unreadable"));
    }

    private static String text(JsonNode value) {
        if (!value.isString()) {
            throw new UnreadableException("it is not text; send text");
        }
        return value.stringValue();
    }

    private static String target(JsonNode value) {
        String text = text(value);
        String trimmed = Texts.trim(text);
        if (trimmed.startsWith("[")
                && trimmed.endsWith("]")
                && Texts.trim(trimmed.substring(1)).startsWith("\"")) {
            throw new UnreadableException(
                    "it is a JSON list inside text, which some servers unpack; send the list itself");
        }
        return text;
    }

    private static String targetOrNumber(JsonNode value) {
        return value.isIntegralNumber() ? value.asString() : target(value);
    }

    private static <T> List<T> frozen(List<T> list) {
        return list.isEmpty() ? List.of() : Collections.unmodifiableList(list);
    }
}
