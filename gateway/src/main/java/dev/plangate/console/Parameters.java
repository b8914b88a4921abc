package dev.plangate.console;

import dev.plangate.document.SafeText;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A query or a form. A name that is repeated or unknown is refused, so that a slip cannot change what is meant. */
final class Parameters {
    private final Map<String, String> values = new HashMap<>();

    Parameters(String encoded) {
        for (String pair : encoded.split("&", -1)) {
            if (pair.isEmpty()) {
                continue;
            }
            String[] parts = pair.split("=", 2);
            String name = decode(parts[0]);
            if (values.put(name, parts.length == 2 ? decode(parts[1]) : "") != null) {
                throw Problem.badRequest("The parameter " + SafeText.quote(name) + " is given twice.");
            }
        }
    }

    /** In a path, unlike a query, a plus sign is itself. */
    static String decodeSegment(String segment) {
        return decode(segment.replace("+", "%2B"));
    }

    Parameters allowOnly(String... known) {
        for (String name : values.keySet()) {
            if (!List.of(known).contains(name)) {
                throw Problem.badRequest(
                        "The parameter " + SafeText.quote(name) + " is not one of " + String.join(", ", known) + ".");
            }
        }
        return this;
    }

    @Nullable
    String get(String name) {
        return values.get(name);
    }

    String get(String name, String fallback) {
        return values.getOrDefault(name, fallback);
    }

    private static String decode(String encoded) {
        try {
            return QueryStringDecoder.decodeComponent(encoded);
        } catch (IllegalArgumentException e) {
            throw Problem.badRequest("A percent sign is not followed by two hexadecimal digits; write it as %25.");
        }
    }
}
