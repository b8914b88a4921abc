package dev.plangate.config;

import dev.plangate.document.BadInputException;
import dev.plangate.document.Field;
import java.net.URI;
import org.jspecify.annotations.Nullable;

/** Says which proxy leads to a URL. */
public sealed interface ProxyChoice permits ProxyChoice.Fixed, ProxyVariables {
    ProxyChoice NONE = new Fixed(null);

    /** Null means none. Throws {@link BadInputException} when the variable that applies holds no proxy's URL. */
    @Nullable
    ProxyServer proxyFor(URI url);

    static ProxyChoice read(Field field) {
        try {
            return field.text().equals("none") ? NONE : new Fixed(ProxyServer.parse(field.text()));
        } catch (IllegalArgumentException e) {
            throw field.error(e.getMessage() + ", or none");
        }
    }

    /** A {@code proxy} key. It holds for loopback too. */
    record Fixed(@Nullable ProxyServer proxy) implements ProxyChoice {
        @Override
        public @Nullable ProxyServer proxyFor(URI url) {
            return proxy;
        }
    }
}
