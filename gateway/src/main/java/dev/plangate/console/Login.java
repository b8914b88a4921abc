package dev.plangate.console;

import dev.plangate.config.KeyDigest;
import dev.plangate.identity.Person;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A person signed in at one browser.
 *
 * @param csrfToken the console's own pages hold it, and send it with whatever changes something
 */
record Login(Person person, KeyDigest key, String csrfToken, Instant expires) {

    void requireToken(@Nullable String presented) {
        if (presented == null
                || !MessageDigest.isEqual(
                        csrfToken.getBytes(StandardCharsets.UTF_8), presented.getBytes(StandardCharsets.UTF_8))) {
            throw Problem.forbidden(
                    "This did not come from the console's current page (its CSRF token is missing or old), so nothing"
                            + " was changed. Reload the page and try again.");
        }
    }
}
