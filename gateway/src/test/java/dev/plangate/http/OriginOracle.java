package dev.plangate.http;

import dev.plangate.config.HttpFields;
import dev.plangate.document.Field;
import dev.plangate.document.InvalidFieldException;
import dev.plangate.fuzz.Expect;
import dev.plangate.fuzz.Input;
import tools.jackson.databind.node.StringNode;

/** Where a configured URL's requests go, against {@link java.net.URI}. */
public final class OriginOracle {
    private OriginOracle() {}

    public static void check(Input input) {
        Expect.unless(InvalidFieldException.class, () -> HttpFields.url(Field.root(StringNode.valueOf(input.text()))))
                .ifPresent(url -> {
                    Origin origin = Origin.of(url);
                    Expect.same(origin.host(), url.getHost().replaceAll("[\\[\\]]", ""), "the hosts");
                    Expect.that(url.getPort() < 0 || url.getPort() == origin.port(), "the port is kept", origin);
                });
    }
}
