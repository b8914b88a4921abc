package dev.plangate.facts;

import dev.plangate.fuzz.Expect;
import dev.plangate.fuzz.Input;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Every domain that a careless server could pick out of a recipient must be among those that are judged. */
public final class RecipientOracle {
    private static final Pattern ADDRESS =
            Pattern.compile("[A-Za-z0-9]@((?:[A-Za-z0-9-]+\\.)+[A-Za-z]{2,})(?=[\\s,;<>()\"]|\\z)");

    private RecipientOracle() {}

    public static void check(Input input) {
        List<String> recipients = Expect.unless(UnreadableException.class, () -> RecipientReader.read(input.text()))
                .orElse(null);
        if (recipients == null || input.isLong()) {
            return;
        }
        for (Matcher found = ADDRESS.matcher(input.text()); found.find(); ) {
            String domain = "@" + found.group(1).toLowerCase(Locale.ROOT);
            Expect.that(
                    recipients.stream().anyMatch(recipient -> recipient.endsWith(domain)),
                    "each domain is judged",
                    domain,
                    recipients);
        }
        for (String recipient : recipients) {
            if (recipient.lastIndexOf('@') > 0) {
                Expect.same(recipient.indexOf('@'), recipient.lastIndexOf('@'), "the first and last at sign");
                Expect.unless(UnreadableException.class, () -> RecipientReader.read(recipient))
                        .ifPresent(again -> Expect.same(again, List.of(recipient), "reading twice and once"));
            }
        }
    }
}
