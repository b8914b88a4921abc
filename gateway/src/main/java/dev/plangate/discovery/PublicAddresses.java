package dev.plangate.discovery;

import dev.plangate.config.Configuration;
import dev.plangate.decision.Reason;
import dev.plangate.facts.EgressPattern;
import dev.plangate.facts.ProtectedTargets;
import dev.plangate.facts.UnreadableException;
import dev.plangate.facts.UrlReader;
import dev.plangate.facts.UrlReading;
import dev.plangate.grant.EgressLists;
import dev.plangate.http.Resolver;
import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Where a discovered URL may lead. Whoever connects uses the very addresses that were checked, so a name cannot rebind. */
public record PublicAddresses(Configuration configuration, ProtectedTargets own, Resolver resolver) {
    private static final Logger LOG = LoggerFactory.getLogger(PublicAddresses.class);

    /** Blocks. Throws a {@link Setback}; one bad address refuses them all. */
    List<InetAddress> of(URI url) {
        List<UrlReading> written = read(url.toString());
        // Before the look-up, since a name sent to DNS is itself a message to the outside.
        written.forEach(this::requireNotDenied);
        List<InetAddress> addresses;
        try {
            addresses = resolver.resolve(url.getHost());
        } catch (UnknownHostException e) {
            throw Setback.dead("Its name does not resolve", url.getHost());
        }
        List<EgressPattern> listed =
                Objects.requireNonNull(configuration.discovery()).addresses();
        for (InetAddress address : addresses) {
            UrlReading place = placeOf(address, written.get(0).port());
            requireNotDenied(place);
            if (listed.stream().anyMatch(pattern -> pattern.matches(place))) {
                continue;
            }
            if (!place.isPublic()) {
                throw Setback.notAllowed("Its address " + place.hostAndPort()
                        + " is not public, and discovery.addresses does not list it with that port.");
            }
            if (!url.getScheme().equals("https")) {
                throw Setback.notAllowed(
                        "It is reached without TLS, at an address that discovery.addresses does not list.");
            }
        }
        return addresses;
    }

    /** For an attached server's connections. */
    public List<InetAddress> resolve(URI url) throws UnknownHostException {
        try {
            return of(url);
        } catch (Setback refused) {
            LOG.warn("The discovered server at {} is not connected to: {}", url.getHost(), refused.getMessage());
            throw new UnknownHostException(url.getHost());
        }
    }

    static UrlReading placeOf(InetAddress address, int port) {
        String text = address.getHostAddress().replaceFirst("%.*", "");
        return read("http://" + UrlReading.bracketed(text) + ":" + port + "/").get(0);
    }

    static List<UrlReading> read(String url) {
        try {
            return UrlReader.read("", url).readings();
        } catch (UnreadableException e) {
            throw Setback.dead("Its URL is malformed", String.valueOf(e.getMessage()));
        }
    }

    private void requireNotDenied(UrlReading place) {
        if (own.isListener(place)) {
            throw Setback.notAllowed("Its address is one of the gateway's own listeners.");
        }
        Optional<Reason> denial = EgressLists.denial(configuration.policy().rules(), place);
        if (denial.isPresent()) {
            throw Setback.notAllowed("Its host matches " + denial.get().rule() + ".");
        }
    }
}
