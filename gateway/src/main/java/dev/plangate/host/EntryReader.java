package dev.plangate.host;

import com.google.re2j.Pattern;
import dev.plangate.document.Field;
import dev.plangate.document.InvalidFieldException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns one entry into a server. An {@link InvalidFieldException} says why it cannot be one. */
final class EntryReader {
    private static final Set<String> STDIO_TYPES = Set.of("stdio", "local");
    private static final Set<String> HTTP_TYPES =
            Set.of("http", "streamable-http", "streamable_http", "streamablehttp", "remote", "sse");
    private static final Pattern NUMBER = Pattern.compile("[0-9]{1,9}(\\.[0-9]{1,9})?");
    /** A plangate key, a variable for one, or the bridge. */
    private static final Pattern GATEWAY = Pattern.compile("Bearer pgk_|PLANGATE_(AGENT_)?KEY|input:plangate-key"
            + "|plangate(\\.jar)?(\",\"args\":\\[\"|\",\"| )connect");

    private final Host host;
    private final EntryValues values;

    EntryReader(Host host, EntryValues values) {
        this.host = host;
        this.values = values;
    }

    static boolean pointsAtGateway(HostFile.Entry entry) {
        return entry.name().equalsIgnoreCase(HostEntry.NAME)
                || GATEWAY.matcher(entry.settings().toString()).find();
    }

    boolean isSwitchedOff() {
        return values.take("disabled").or(false, EntryReader::isTrue)
                || !values.take("enabled").or(true, EntryReader::isTrue);
    }

    StarterServer read(String name, Field entry, Path configurationFolder) {
        StarterServer server = new StarterServer(name, reach(entry, configurationFolder), tools(), timeout());
        List<String> rest = values.untakenKeys();
        if (!rest.isEmpty()) {
            values.note("not carried over: " + String.join(", ", rest));
        }
        return server;
    }

    private StarterServer.Reach reach(Field entry, Path configurationFolder) {
        Field typeField = values.take("type", "transport");
        String type = typeField.or("", Field::text).strip().toLowerCase(Locale.ROOT);
        if (!type.isEmpty() && !STDIO_TYPES.contains(type) && !HTTP_TYPES.contains(type)) {
            throw typeField.error("the gateway reaches servers by stdio, http and sse only");
        }
        boolean hasCommand = entry.get("command").isPresent();
        boolean hasUrl = List.of("httpUrl", "url", "serverUrl").stream()
                .anyMatch(key -> entry.get(key).isPresent());
        if (!hasCommand && !hasUrl) {
            throw entry.error("it has neither a command nor a url");
        }
        if (hasCommand && (!hasUrl || STDIO_TYPES.contains(type))) {
            return new StdioEntry(values, configurationFolder).read();
        }
        return new HttpEntry(values).read(type.equals("sse"));
    }

    private StarterServer.Tools tools() {
        Field only = values.take("includeTools", "enabled_tools");
        List<String> granted = only.or(StarterServer.Tools.ALL.granted(), EntryReader::toolNames);
        if (granted.isEmpty()) {
            throw only.error("lists no tool");
        }
        return new StarterServer.Tools(
                granted, toolNames(values.take("excludeTools", "disabled_tools", "disabledTools")));
    }

    private static List<String> toolNames(Field list) {
        return list.list(tool -> {
            String name = EntryValues.text(tool);
            if (name.isBlank() || name.contains("{")) {
                throw tool.error("expected a tool's name");
            }
            return name;
        });
    }

    /** Elsewhere the key is an extension's, in a unit that the file does not give. */
    private @Nullable Duration timeout() {
        return switch (host) {
            case CODEX -> duration(values.take("tool_timeout_sec"), 3);
            case GEMINI_CLI -> duration(values.take("timeout"), 0);
            default -> null;
        };
    }

    private @Nullable Duration duration(Field field, int digitsToMillis) {
        if (!field.isPresent()) {
            return null;
        }
        String number = field.node().asString("");
        long millis = NUMBER.matches(number)
                ? new BigDecimal(number).movePointRight(digitsToMillis).longValue()
                : 0;
        if (millis == 0 || millis > Duration.ofDays(365).toMillis()) {
            values.note("not carried over: " + field.path());
            return null;
        }
        return Duration.ofMillis(millis);
    }

    private static boolean isTrue(Field field) {
        return switch (field.node().asString("").toLowerCase(Locale.ROOT)) {
            case "true" -> true;
            case "false" -> false;
            default -> field.bool();
        };
    }
}
