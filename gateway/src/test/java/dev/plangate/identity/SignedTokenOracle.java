package dev.plangate.identity;

import dev.plangate.fuzz.Expect;
import dev.plangate.fuzz.Input;
import dev.plangate.plan.PlanOracle;
import java.util.List;

/** An access token is taken apart before anything vouches for it, so it may fail only with a refusal. */
public final class SignedTokenOracle {
    private SignedTokenOracle() {}

    public static void check(Input input) {
        for (String text : List.of(input.text(), PlanOracle.token(input))) {
            Expect.unless(TokenRefusal.class, () -> SignedToken.parse(text))
                    .ifPresent(token -> Expect.that(!token.algorithm().equals("none"), "it claims a signature"));
        }
    }
}
