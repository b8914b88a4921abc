package dev.plangate.config;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.plangate.review.text.Credentials;
import dev.plangate.review.text.Identifiers;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/**
 * The credentials that a configuration holds, found by the names that they stand under, so that a key which is added
 * to the configuration later is covered too.
 *
 * @param values longest first, so that one which holds another is masked whole
 * @param digests of the keys that are given only as {@code key_sha256}
 */
public record KnownSecrets(List<String> values, Set<String> digests) {
    /** Anything shorter would also match ordinary words. */
    public static final int SHORTEST = 8;

    static KnownSecrets in(JsonNode configuration) {
        Finder finder = new Finder();
        finder.look("", configuration);
        return new KnownSecrets(
                finder.values.stream()
                        .filter(value -> value.length() >= SHORTEST)
                        .sorted(Comparator.comparingInt(String::length).reversed())
                        .toList(),
                Set.copyOf(finder.digests));
    }

    @Override
    public String toString() {
        return "KnownSecrets[" + values.size() + "]";
    }

    private static final class Finder {
        /** Policy and contracts name arguments such as {@code key}, and these others name files. */
        private static final Set<String> WITHOUT_SECRETS = Set.of("grants", "deny", "tools", "tls", "public_key");

        private static final Set<String> LAST_WORDS = Set.of("key", "authorization", "cookie");
        private static final Pattern PASSWORD_IN_URL = Pattern.compile("://[^/:@\\s]*:([^/@\\s]+)@");
        private static final Pattern ASSIGNMENT = Pattern.compile("([\\w-]+)=([^&\\s]+)");

        final Set<String> values = new HashSet<>();
        final Set<String> digests = new HashSet<>();

        void look(String name, JsonNode node) {
            if (node.isObject()) {
                // An agent, a person or a server may have any name.
                boolean ofNames =
                        Set.of("agents", "people", "servers", "catalogue").contains(name);
                node.properties().stream()
                        .filter(member -> ofNames || !WITHOUT_SECRETS.contains(member.getKey()))
                        .forEach(member -> look(member.getKey(), member.getValue()));
            } else if (node.isArray()) {
                String option = "";
                for (JsonNode item : node) {
                    look(option, item);
                    option = item.stringValue("").matches("--?[\\w-]+") ? item.stringValue() : "";
                }
            } else {
                take(name, node.asString("").strip());
            }
        }

        private void take(String name, String text) {
            if (name.equals("key_sha256")) {
                digests.add(text.toLowerCase(Locale.ROOT));
            } else if (holdsSecret(name)) {
                values.add(text);
                // Without its scheme, such as Bearer.
                values.add(text.replaceFirst("^\\w+ +", ""));
            }
            for (Matcher password = PASSWORD_IN_URL.matcher(text); password.find(); ) {
                values.add(password.group(1));
            }
            if (name.equals("postgres") || name.equals("proxy")) {
                takePassword(text);
            }
            for (Matcher pair = ASSIGNMENT.matcher(text); pair.find(); ) {
                if (holdsSecret(pair.group(1))) {
                    values.add(pair.group(2));
                }
            }
        }

        /** As these keys' readers take it: up to the last @, and with its escapes undone. */
        private void takePassword(String address) {
            int scheme = address.indexOf("://");
            int colon = address.indexOf(':', scheme < 0 ? 0 : scheme + 1);
            int at = address.lastIndexOf('@');
            if (colon < 0 || at < colon) {
                return;
            }
            String password = address.substring(colon + 1, at);
            values.add(password);
            try {
                values.add(HttpFields.percentDecoded(password));
            } catch (IllegalArgumentException e) {
                // Its own reader refuses it, and says why.
            }
        }

        private static boolean holdsSecret(String name) {
            List<String> words = Identifiers.words(name);
            return Credentials.isSecretName(name)
                    || (!words.isEmpty() && LAST_WORDS.contains(words.get(words.size() - 1)));
        }
    }
}
