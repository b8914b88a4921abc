package dev.plangate.host.bridge;

import java.net.URI;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * Where the bridge connects, and its limits.
 *
 * @param headers sent with every request; the agent's key is among them
 * @param authorities trusted in place of the system's, if there are any
 * @param patience how long a message waits for a gateway that is not there
 * @param maxBytes of one message, in either direction
 */
public record BridgeSettings(
        URI url, Map<String, String> headers, List<X509Certificate> authorities, Duration patience, int maxBytes) {

    /** The URL without its query, which may hold a secret. */
    @Override
    public String toString() {
        return url.getScheme() + "://" + url.getRawAuthority() + url.getRawPath();
    }
}
