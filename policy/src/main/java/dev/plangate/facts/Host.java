package dev.plangate.facts;

import dev.plangate.document.Ascii;
import dev.plangate.document.SafeText;
import java.net.IDN;
import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** A host in the one spelling that {@link UrlReading} describes. No name is ever looked up. */
record Host(String text, boolean isAddress, boolean isPublic) {
    private static final int MAX_LENGTH = 253;
    private static final int MAX_WRITTEN_LENGTH = 2048;
    private static final Set<String> PRIVATE_ENDINGS = Set.of(
            "localhost",
            "localdomain",
            "localdomain4",
            "localdomain6",
            "local",
            "internal",
            "intranet",
            "private",
            "corp",
            "home",
            "lan",
            "svc",
            "arpa");

    /** Every host that this text may stand for, the URL Standard's first. An IPv6 address comes in brackets. */
    static List<Host> read(String written) {
        Texts.requireAtMost(MAX_WRITTEN_LENGTH, written);
        if (written.startsWith("[") && written.endsWith("]")) {
            return List.of(Addresses.ipv6(written.substring(1, written.length() - 1)));
        }
        String decoded = Texts.percentDecode(written);
        String name = (Ascii.isAll(decoded) ? decoded : toAscii(decoded)).toLowerCase(Locale.ROOT);
        name = name.endsWith(".") ? name.substring(0, name.length() - 1) : name;
        if (!isWellFormed(name)) {
            throw new UnreadableException("its host is neither a name nor an address; correct it");
        }
        return isNumber(lastLabel(name)) ? Addresses.ipv4(name) : List.of(named(name));
    }

    /** For a name that is already in that spelling. */
    static Host named(String name) {
        return new Host(name, false, name.indexOf('.') > 0 && !PRIVATE_ENDINGS.contains(lastLabel(name)));
    }

    /** For a host that has to mean one thing. */
    static Host readOne(String written) {
        List<Host> hosts = read(written);
        if (hosts.size() > 1) {
            throw new UnreadableException("its address may be octal or decimal; remove the leading zeros");
        }
        return hosts.get(0);
    }

    UrlReading at(String scheme, int port) {
        return new UrlReading(scheme, text, port, isAddress, isPublic);
    }

    private static String lastLabel(String name) {
        return name.substring(name.lastIndexOf('.') + 1);
    }

    private static boolean isNumber(String label) {
        return Ascii.isDigits(label) || (label.startsWith("0x") && Texts.consistsOf(label.substring(2), Addresses.HEX));
    }

    private static boolean isWellFormed(String name) {
        char previous = '.';
        for (int i = 0; i < name.length(); i++) {
            char c = name.charAt(i);
            if (c == '.' ? previous == '.' : !(Ascii.isLetterOrDigit(c) || c == '-' || c == '_')) {
                return false;
            }
            previous = c;
        }
        return previous != '.' && name.length() <= MAX_LENGTH;
    }

    /**
     * The JDK follows IDNA 2003, and browsers a later mapping. They agree where the old one does no more than today's
     * lower-casing and compatibility form do. Other names, such as those with a sharp s, are two different hosts.
     */
    private static String toAscii(String name) {
        StringBuilder lower = new StringBuilder();
        Texts.compatibilityForm(name)
                .codePoints()
                .forEach(c -> lower.appendCodePoint(c == 0x3002 ? '.' : Character.toLowerCase(c)));
        String expected = Normalizer.normalize(lower, Normalizer.Form.NFKC);
        boolean ignorable = expected.chars().anyMatch(c -> c == 0x17B4 || c == 0x17B5);
        String ascii;
        try {
            ascii = IDN.toASCII(name);
        } catch (IllegalArgumentException e) {
            throw ambiguousName();
        }
        if (ignorable
                || !SafeText.visible(expected).equals(expected)
                || !IDN.toUnicode(ascii.toLowerCase(Locale.ROOT)).equals(expected)) {
            throw ambiguousName();
        }
        return ascii;
    }

    private static UnreadableException ambiguousName() {
        return new UnreadableException("servers differ on which host its name means; write it in ASCII (xn--...)");
    }
}
