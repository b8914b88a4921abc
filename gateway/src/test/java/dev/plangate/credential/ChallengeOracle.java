package dev.plangate.credential;

import dev.plangate.fuzz.Expect;
import dev.plangate.fuzz.Input;
import java.util.List;
import java.util.Map;

/** Whatever a quoted value of {@code WWW-Authenticate} holds, it stays one value of one challenge. */
public final class ChallengeOracle {
    private ChallengeOracle() {}

    public static void check(Input input) {
        var unused = Challenge.in(List.of(input.header())).scopes();
        String value = input.header().replace('\n', ' ').replace('\r', ' ');
        String quoted = '"' + value.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
        Expect.same(
                Challenge.in(List.of("Basic error=" + quoted + ", Bearer realm=" + quoted + ", scope=a"))
                        .parameters(),
                Map.of("realm", value, "scope", "a"),
                "parameters and their round trip");
    }
}
