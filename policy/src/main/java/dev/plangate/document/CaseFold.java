package dev.plangate.document;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Compares keys as the most lenient JSON parsers do, where even the Kelvin sign is a {@code k}. */
public final class CaseFold {
    private CaseFold() {}

    public static String of(String key) {
        for (int i = 0; i < key.length(); i++) {
            char c = key.charAt(i);
            if (c >= 0x80 || (c >= 'A' && c <= 'Z')) {
                StringBuilder folded = new StringBuilder(key.length());
                key.codePoints().forEach(p -> folded.appendCodePoint(Character.toLowerCase(Character.toUpperCase(p))));
                return folded.toString();
            }
        }
        return key;
    }

    /**
     * Describes the first key that differs only in case from a known name or from another key, or gives null. Keys
     * that are themselves known names never clash.
     */
    public static @Nullable Clash clash(Collection<String> keys, Collection<String> known) {
        Map<String, String> byFolded = null;
        for (String key : keys) {
            if (known.contains(key)) {
                continue;
            }
            if (byFolded == null) {
                byFolded = new HashMap<>();
                for (String name : known) {
                    byFolded.put(of(name), name);
                }
            }
            String other = byFolded.putIfAbsent(of(key), key);
            if (other != null) {
                return new Clash(key, other);
            }
        }
        return null;
    }

    public record Clash(String key, String other) {
        public String describe() {
            return "the key " + SafeText.quote(key) + " differs only in letter case from " + SafeText.quote(other);
        }
    }
}
