package dev.plangate.fuzz;

import dev.plangate.document.SafeText;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;

/** Assertions that cost nothing while they hold, and need no library beside the jar. */
public final class Expect {
    private Expect() {}

    public static void that(boolean holds, String claim, Object... evidence) {
        if (!holds) {
            throw new AssertionError("expected that " + claim + ": " + SafeText.visible(Arrays.toString(evidence)));
        }
    }

    public static void same(Object actual, Object expected, String what) {
        that(Objects.equals(actual, expected), what + " agree", actual, expected);
    }

    /** Empty if the parser refuses in its documented way. Any other exception is a finding. */
    public static <T> Optional<T> unless(Class<? extends RuntimeException> refusal, Supplier<T> parser) {
        try {
            return Optional.ofNullable(parser.get());
        } catch (RuntimeException e) {
            if (refusal.isInstance(e)) {
                return Optional.empty();
            }
            throw e;
        }
    }
}
