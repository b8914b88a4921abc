package dev.plangate.console;

import dev.plangate.fuzz.Expect;
import dev.plangate.fuzz.Input;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** The console's queries and forms, against Netty's decoder. */
public final class ParametersOracle {
    private ParametersOracle() {}

    public static void check(Input input) {
        String query = input.header();
        Parameters parameters =
                Expect.unless(Problem.class, () -> new Parameters(query)).orElse(null);
        // Netty ends a query at a fragment, passes over an empty name, and reads bytes as they come.
        if (parameters != null && !input.isLong() && query.matches("[!\"$-~]*") && !("&" + query).contains("&=")) {
            new QueryStringDecoder("?" + query, StandardCharsets.UTF_8, true, Integer.MAX_VALUE, true)
                    .parameters()
                    .forEach((name, values) ->
                            Expect.same(List.of(String.valueOf(parameters.get(name))), values, "the values"));
        }
    }
}
