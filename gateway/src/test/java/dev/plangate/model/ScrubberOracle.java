package dev.plangate.model;

import dev.plangate.config.KnownSecrets;
import dev.plangate.fuzz.Expect;
import dev.plangate.fuzz.Input;
import java.util.List;
import java.util.Set;

/** No text around a credential lets it reach a model, and text without one arrives unchanged. */
public final class ScrubberOracle {
    private static final String KNOWN = "configured-value";
    private static final String ISSUED = "ghp_" + "7z".repeat(18);
    private static final Scrubber SCRUBBER = new Scrubber(new KnownSecrets(List.of(KNOWN), Set.of()));

    private ScrubberOracle() {}

    public static void check(Input input) {
        // The input's own copy may lie inside a word, where no credential begins, so the planted token differs from it.
        String issued = ISSUED;
        for (int other = 0; input.text().contains(issued); other++) {
            issued = ISSUED + other;
        }
        String clean = SCRUBBER.clean(input.field(0) + KNOWN + "\\n" + issued + " " + input.field(1));
        Expect.that(!clean.contains(KNOWN) && !clean.contains(issued), "no credential is left", clean);
        String alone = SCRUBBER.clean(input.text());
        Expect.that(alone.contains(Scrubber.MASK) || alone.equals(input.text()), "only masks change a text", alone);
    }
}
