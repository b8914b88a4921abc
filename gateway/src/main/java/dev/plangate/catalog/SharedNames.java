package dev.plangate.catalog;

import dev.plangate.document.Sha256;
import java.util.HexFormat;

/**
 * Names for the endpoint that serves every server: {@code SERVER__TOOL}, reshaped when a host would refuse that. A
 * name depends on its server and tool alone, so it is the same after any restart.
 */
public final class SharedNames {
    public static final String SEPARATOR = "__";

    /** The strictest host allows 60 characters for this name and its own name for the gateway, "plangate". */
    private static final int LONGEST = 52;

    private static final int HASH_LENGTH = 12;

    private SharedNames() {}

    public static String of(String server, String tool) {
        String plain = server + SEPARATOR + tool;
        StringBuilder fitted = new StringBuilder();
        plain.chars().forEach(c -> fitted.append(isAllowed(c) ? (char) c : '_'));
        if (plain.length() <= LONGEST && plain.contentEquals(fitted)) {
            return plain;
        }
        fitted.setLength(Math.min(fitted.length(), LONGEST - HASH_LENGTH - 1));
        return fitted + "_" + Sha256.hex(server + "/" + tool).substring(0, HASH_LENGTH);
    }

    /** False for a name that certainly is a plain {@code SERVER__NAME}. */
    public static boolean mayBeReshaped(String name) {
        int hashStart = name.length() - HASH_LENGTH;
        return hashStart > 0
                && name.charAt(hashStart - 1) == '_'
                && name.chars().skip(hashStart).allMatch(HexFormat::isHexDigit);
    }

    private static boolean isAllowed(int c) {
        return c == '_' || c == '-' || (c < 0x80 && Character.isLetterOrDigit(c));
    }
}
