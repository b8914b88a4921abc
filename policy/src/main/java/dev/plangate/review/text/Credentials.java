package dev.plangate.review.text;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.plangate.facts.TokenForm;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Knows credentials by the names that hold them, and by the shapes that their issuers give them. */
public final class Credentials {
    private static final int SHORTEST_TOKEN = 20;
    private static final int SHORTEST_BODY = 20;
    private static final int SHORTEST_SLACK_BODY = 16;
    private static final String PEM = "PRIVATE KEY";
    private static final List<String> PREFIXES = Stream.concat(
                    TokenForm.ALL.stream().map(TokenForm::prefix), Stream.of(PEM))
            .toList();
    private static final String[][] BY_INITIAL = IntStream.range(0, 128)
            .mapToObj(c ->
                    PREFIXES.stream().filter(prefix -> prefix.charAt(0) == c).toArray(String[]::new))
            .toArray(String[][]::new);
    private static final Pattern ISSUED = Pattern.compile("(^|[^A-Za-z0-9])(?:"
            + TokenForm.ALL.stream().map(Credentials::regex).collect(Collectors.joining("|"))
            + "|" + PEM + "-----\\s*[\\w+/=]{40,}[\\w+/=\\s]*)");
    private static final Pattern PLACEHOLDER = Pattern.compile("(?i)xxxx|example|your|0000|1234|abcd|\\.\\.\\.");

    private static final Set<String> SECRETS = Set.of(
            "password",
            "passwords",
            "passwd",
            "pwd",
            "passphrase",
            "secret",
            "secrets",
            "credential",
            "credentials",
            "apikey",
            "apitoken",
            "accesstoken",
            "privatekey",
            "mnemonic",
            "jwt",
            "bearer",
            "authorization",
            "cvv",
            "cvc",
            "pat");
    private static final Set<String> SECRET_KEYS =
            Set.of("api", "private", "secret", "access", "ssh", "signing", "encryption", "license", "master", "auth");
    /** Tokens that mark a place in a list, count words or are coins. */
    private static final Set<String> PLAIN_TOKENS = Set.of(
            "page",
            "next",
            "prev",
            "previous",
            "continuation",
            "continue",
            "pagination",
            "paging",
            "cursor",
            "sync",
            "resume",
            "start",
            "end",
            "max",
            "min",
            "stop",
            "progress",
            "idempotency",
            "client",
            "request",
            "from",
            "to",
            "input",
            "output",
            "in",
            "out",
            "base",
            "quote",
            "buy",
            "sell",
            "source",
            "target",
            "design",
            "color",
            "confirm",
            "confirmation",
            "cancel",
            "cancellation",
            "change",
            "delta",
            "skip",
            "scroll",
            "offset",
            "task");

    private Credentials() {}

    /** Whether the text holds a token of a well-known shape that is not plainly an example. */
    public static boolean occurIn(String text) {
        if (!mayOccurIn(text)) {
            return false;
        }
        for (Matcher token = ISSUED.matcher(text); token.find(); ) {
            if (token.group().chars().anyMatch(Character::isDigit)
                    && !PLACEHOLDER.matcher(token.group()).find()) {
                return true;
            }
        }
        return false;
    }

    public static String mask(String text) {
        return mayOccurIn(text) ? ISSUED.matcher(text).replaceAll("$1***") : text;
    }

    /** A long token counts even when it was cut short. */
    private static String regex(TokenForm form) {
        String prefix = Pattern.quote(form.prefix());
        if (form.equals(TokenForm.JWT)) {
            return prefix + "[\\w-]{10,}\\.[\\w-]{10,}\\.[\\w-]{10,}";
        }
        if (TokenForm.AWS.contains(form)) {
            return prefix + "[A-Z0-9]{" + form.least() + "}";
        }
        // npm's own variables begin as its tokens do.
        String body = form.equals(TokenForm.NPM)
                ? "[A-Za-z0-9]"
                : "[\\w" + form.signs().replace("-", "\\-") + "]";
        int least = Math.min(form.least(), form.prefix().startsWith("xox") ? SHORTEST_SLACK_BODY : SHORTEST_BODY);
        return prefix + body + "{" + least + ",}\\w*";
    }

    private static boolean mayOccurIn(String text) {
        for (int start = 0, end; start + SHORTEST_TOKEN <= text.length(); start = end + 1) {
            int space = text.indexOf(' ', start);
            end = space < 0 ? text.length() : space;
            if (end - start >= SHORTEST_TOKEN) {
                return hasPrefix(text);
            }
        }
        return false;
    }

    private static boolean hasPrefix(String text) {
        for (int at = 0; at < text.length(); at++) {
            char c = text.charAt(at);
            if (c < BY_INITIAL.length) {
                for (String prefix : BY_INITIAL[c]) {
                    if (text.startsWith(prefix, at)) {
                        return true;
                    }
                }
            }
        }
        return false;
    }

    /** By its last words: {@code db_password} holds one, {@code secret_name} and {@code page_token} do not. */
    public static boolean isSecretName(String name) {
        List<String> words = Identifiers.words(name);
        int size =
                words.size() - (words.size() > 1 && words.get(words.size() - 1).equals("value") ? 1 : 0);
        String last = size < 1 ? "" : words.get(size - 1);
        String before = size < 2 ? "" : words.get(size - 2);
        return switch (last) {
            case "token" -> !PLAIN_TOKENS.contains(before);
            case "key" -> SECRET_KEYS.contains(before);
            case "phrase" -> before.equals("seed") || before.equals("recovery");
            case "string" -> before.equals("connection");
            case "cookie" -> before.equals("session") || before.equals("auth");
            default -> SECRETS.contains(last);
        };
    }
}
