package dev.plangate.protocol;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** How the stateless revision spells a value from the body in {@code Mcp-Name} and {@code Mcp-Param-*}. */
public final class HeaderValues {
    private static final String BEFORE = "=?base64?";
    private static final String AFTER = "?=";

    private HeaderValues() {}

    public static String encode(String value) {
        return isPlain(value) && value.equals(value.strip()) && !isEncoded(value)
                ? value
                : BEFORE + Base64.getEncoder().encodeToString(value.getBytes(StandardCharsets.UTF_8)) + AFTER;
    }

    /** Null for a header that is malformed. */
    public static @Nullable String decode(String header) {
        if (!isEncoded(header)) {
            return isPlain(header) ? header : null;
        }
        String base64 = header.substring(BEFORE.length(), header.length() - AFTER.length());
        try {
            return base64.length() % 4 != 0
                    ? null
                    : StandardCharsets.UTF_8
                            .newDecoder()
                            .decode(ByteBuffer.wrap(Base64.getDecoder().decode(base64)))
                            .toString();
        } catch (IllegalArgumentException | CharacterCodingException e) {
            return null;
        }
    }

    /** The member of {@code params} that {@code Mcp-Name} mirrors for this method, if there is one. */
    public static @Nullable String namedBy(String method) {
        return switch (method) {
            case Mcp.TOOLS_CALL, Mcp.PROMPTS_GET -> "name";
            case Mcp.RESOURCES_READ -> "uri";
            case Mcp.TASKS_GET, Mcp.TASKS_UPDATE, Mcp.TASKS_CANCEL -> "taskId";
            default -> null;
        };
    }

    private static boolean isEncoded(String text) {
        return text.length() >= BEFORE.length() + AFTER.length() && text.startsWith(BEFORE) && text.endsWith(AFTER);
    }

    private static boolean isPlain(String text) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c != '\t' && (c < ' ' || c > '~')) {
                return false;
            }
        }
        return true;
    }
}
