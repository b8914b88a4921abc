package dev.plangate.gate;

import dev.plangate.fuzz.Expect;
import dev.plangate.fuzz.Input;
import java.nio.charset.StandardCharsets;
import java.util.regex.Matcher;

/** A template must match its own expansions. */
public final class UriTemplateOracle {
    private UriTemplateOracle() {}

    public static void check(Input input) {
        String template = input.field(2);
        var unused = UriTemplates.matches(template, input.field(1));
        if (input.text().length() < 100 && StandardCharsets.UTF_8.newEncoder().canEncode(input.text())) {
            String value = input.field(1).replace("/", "%2F");
            String uri = template.replaceAll("\\{[^}]*\\}", Matcher.quoteReplacement(value));
            Expect.that(UriTemplates.matches(template, uri), "an expansion matches", uri);
        }
    }
}
