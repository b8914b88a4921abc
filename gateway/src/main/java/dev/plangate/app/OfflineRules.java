package dev.plangate.app;

import dev.plangate.bundle.OfflinePolicy;
import dev.plangate.catalog.Edition;
import dev.plangate.config.Configuration;
import dev.plangate.config.SigningKeyFile;
import dev.plangate.config.SigningKeys;
import dev.plangate.gate.Rules;
import dev.plangate.key.KeyRing;
import dev.plangate.key.SigningKey;
import dev.plangate.store.StateReader;
import java.nio.file.Files;
import java.time.Instant;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The rules that a gateway would make of a configuration, for commands that only judge. They have no servers and no
 * catalog, and nothing is listened on or written. Only a configured OPA or bundle server is ever connected to.
 */
public final class OfflineRules implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(OfflineRules.class);

    private final Parts parts = new Parts();
    private final KeyRing key;
    private final Rules rules;

    public OfflineRules(Configuration configuration) {
        this(configuration, Instant.EPOCH);
    }

    /** For judging plan tokens, which a restore of the store ends. */
    public OfflineRules(Configuration configuration, StateReader state) {
        this(configuration, Restoration.latest(state));
    }

    private OfflineRules(Configuration configuration, Instant restored) {
        SigningKeyFile file = configuration.signingKey();
        // Until the first start there is no key, and so no token that it signed.
        key = file.isConfigured() || Files.exists(file.path()) ? SigningKeys.load(file) : SigningKey.generate();
        Rulebook.Site site = new Rulebook.Site(key, OwnTargets.listenersIn(configuration), "", restored);
        OfflinePolicy policy = parts.add(new OfflinePolicy(configuration, LOG::warn));
        rules = Rulebook.draft(configuration, Map.of(), Edition.NONE, policy.policy(), site);
    }

    public Rules rules() {
        return rules;
    }

    public KeyRing key() {
        return key;
    }

    @Override
    public void close() {
        parts.close();
    }
}
