package dev.plangate.config;

import dev.plangate.document.BadInputException;
import dev.plangate.document.Field;
import dev.plangate.document.InvalidFieldException;
import dev.plangate.fuzz.Expect;
import dev.plangate.fuzz.Input;
import java.net.URI;
import java.util.Map;
import tools.jackson.databind.node.StringNode;

/** The grammars of single settings: references, sizes, addresses and proxies. */
public final class SettingOracle {
    private static final References REFERENCES = new References(Map.of("SET", "${UNSET}", "EMPTY", ""), null);

    private SettingOracle() {}

    public static void check(Input input) {
        String text = input.text();
        Field field = field(text);
        Expect.same(REFERENCES.expand(Yaml.spell(text), field), text, "a literal and its expansion");
        if (!text.contains("file:")) {
            Expect.unless(InvalidFieldException.class, () -> REFERENCES.expand(text, field));
        }
        Expect.unless(InvalidFieldException.class, () -> Quantities.size(field, 1 << 30))
                .ifPresent(size -> Expect.that(size >= 1 && size <= 1 << 30, "a size is in range", size));
        Expect.unless(InvalidFieldException.class, () -> ListenAddress.read(field))
                .ifPresent(address -> Expect.same(ListenAddress.read(field(address.toString())), address, "addresses"));
        Expect.unless(InvalidFieldException.class, () -> HttpFields.url(field))
                .ifPresent(url -> Expect.same(HttpFields.url(field(url.toString())), url, "URLs"));
        Expect.unless(IllegalArgumentException.class, () -> PostgresAddress.parse(text))
                .ifPresent(address -> Expect.same(
                        PostgresAddress.parse("postgres://user@" + address.hostsText() + "/name")
                                .hosts(),
                        address.hosts(),
                        "the hosts"));
        ProxyVariables proxies = ProxyVariables.of(Map.of("https_proxy", input.field(0), "no_proxy", input.field(1)));
        for (String url : new String[] {"https://example.org", "https://192.0.2.1"}) {
            Expect.unless(BadInputException.class, () -> proxies.proxyFor(URI.create(url)))
                    .ifPresent(proxy -> Expect.that(!proxy.toString().contains("@"), "no password shows", proxy));
        }
    }

    private static Field field(String text) {
        return Field.root(StringNode.valueOf(text));
    }
}
