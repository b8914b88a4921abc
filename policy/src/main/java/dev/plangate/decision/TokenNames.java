package dev.plangate.decision;

import dev.plangate.document.Ascii;
import dev.plangate.document.Sha256;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * The names of those whom an issuer's tokens identify: {@code ISSUER:PERSON}, {@code ISSUER:MACHINE} and
 * {@code ISSUER:CLIENT~PERSON}. All state is kept by name, so two identities must never get the same one, whatever
 * their claims hold.
 */
public final class TokenNames {
    private static final char FOR = '~';
    private static final String PLAIN = "-._@:+=|";

    /** With an issuer's name of 32 characters, a whole name stays within the 200 that any name may have. */
    private static final int LONGEST_PART = 80;

    private static final int LONGEST_MACHINE = 160;
    private static final int DIGEST_DIGITS = 32;

    private TokenNames() {}

    public static String person(String issuer, String person) {
        return issuer + ":" + spell(person, LONGEST_PART);
    }

    public static String machine(String issuer, String subject) {
        return issuer + ":" + spell(subject, LONGEST_MACHINE);
    }

    /** {@code client} is empty when the token names none. */
    public static String acting(String issuer, String client, String person) {
        return issuer + ":" + spell(client, LONGEST_PART) + FOR + spell(person, LONGEST_PART);
    }

    /** What stands before the first colon. Null for a name that no token could have. */
    public static @Nullable String issuerOf(String name) {
        int colon = name.indexOf(':');
        return colon > 0 && colon < name.length() - 1 && name.chars().allMatch(c -> isPlain(c) || c == '%' || c == FOR)
                ? name.substring(0, colon)
                : null;
    }

    /** The person whom a token's agent of this name acts for. */
    public static @Nullable String personOf(String agent) {
        int mark = agent.indexOf(FOR);
        return mark < 0 ? null : agent.substring(0, agent.indexOf(':') + 1) + agent.substring(mark + 1);
    }

    /**
     * Whether {@code pattern} is this agent's name, or {@code ISSUER:CLIENT} for its client whomever that acts for, or
     * {@code ISSUER:~PERSON} for its person through any client.
     */
    public static boolean covers(String pattern, String agent) {
        if (pattern.equals(agent)) {
            return true;
        }
        int mark = agent.indexOf(FOR);
        int start = agent.indexOf(':') + 1;
        return start > 0
                && mark >= start
                && ((mark > start && pattern.equals(agent.substring(0, mark)))
                        || pattern.equals(agent.substring(0, start) + agent.substring(mark)));
    }

    /** Percent-encoded, so it holds no separator and no look-alike. Only a shortened text holds "%%". */
    private static String spell(String claim, int longest) {
        StringBuilder text = new StringBuilder();
        for (byte each : claim.getBytes(StandardCharsets.UTF_8)) {
            if (isPlain(each)) {
                text.append((char) each);
            } else {
                text.append('%').append(HexFormat.of().withUpperCase().toHexDigits(each));
            }
        }
        return text.length() <= longest
                ? text.toString()
                : text.substring(0, longest - DIGEST_DIGITS - 2) + "%%"
                        + Sha256.hex(claim).substring(0, DIGEST_DIGITS);
    }

    private static boolean isPlain(int c) {
        return Ascii.isLetterOrDigit(c) || PLAIN.indexOf(c) >= 0;
    }
}
