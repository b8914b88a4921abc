package dev.plangate.config;

import dev.plangate.decision.Agent;
import dev.plangate.document.Field;
import dev.plangate.document.SafeText;
import dev.plangate.document.Sha256;
import dev.plangate.document.Spelling;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads agents and people together, so that no key can stand for two of them. */
final class IdentityReader {
    private static final String EMPTY_KEY = "the key is empty; `plangate keys new` makes one";

    private enum Runs {
        SEPARATE,
        SHARED
    }

    private final ConfigurationFile file;
    private final Map<String, String> holderByDigest = new HashMap<>();

    IdentityReader(ConfigurationFile file) {
        this.file = file;
    }

    Map<String, PersonSettings> people(Field people) {
        Map<String, PersonSettings> byName = new LinkedHashMap<>();
        people.entries().forEach((name, person) -> {
            Section.PERSON.check(person);
            byName.put(
                    name,
                    new PersonSettings(
                            Names.check(name, person),
                            uniqueKey(person),
                            Set.copyOf(person.get("roles").list(role -> role.choice(PersonRole.class))),
                            person.get("groups").list(Names::read)));
        });
        return byName;
    }

    Map<String, AgentSettings> agents(Field agents, Set<String> people, @Nullable OidcSettings oidc) {
        Map<String, AgentSettings> byName = new LinkedHashMap<>();
        agents.entries().forEach((name, entry) -> {
            Section.AGENT.check(entry);
            Agent agent = new Agent(
                    Names.check(name, entry),
                    entry.get("groups").list(Names::read),
                    entry.get("owner").orNull(owner -> owner(owner, people, oidc)));
            byName.put(name, new AgentSettings(agent, uniqueKey(entry), sharesRuns(entry)));
        });
        return byName;
    }

    static boolean sharesRuns(Field entry) {
        return entry.get("runs").or(false, runs -> runs.choice(Runs.class) == Runs.SHARED);
    }

    private static String owner(Field owner, Set<String> people, @Nullable OidcSettings oidc) {
        if (!people.contains(owner.text())
                && (oidc == null || oidc.ofPerson(owner.text()).isEmpty())) {
            throw owner.error(SafeText.quote(owner.text()) + " is not listed under people"
                    + Spelling.suggestion(owner.text(), people));
        }
        return owner.text();
    }

    private KeyDigest uniqueKey(Field holder) {
        Field key = holder.get("key");
        Field digest = holder.get("key_sha256");
        if (key.isPresent() && digest.isPresent()) {
            throw digest.error("give either key or key_sha256, not both");
        }
        if (!key.isPresent() && !digest.isPresent()) {
            throw key.error("missing; give key or key_sha256 (`plangate keys new` makes both)");
        }
        KeyDigest read = key.isPresent() ? fromKey(key) : fromDigest(digest);
        String other = holderByDigest.putIfAbsent(read.sha256(), holder.path());
        if (other != null) {
            throw (key.isPresent() ? key : digest)
                    .error(other + " has the same key; each agent and person needs its own,"
                            + " or one could act as the other");
        }
        return read;
    }

    private KeyDigest fromKey(Field field) {
        String key = file.asText(field);
        if (key.isBlank()) {
            throw field.error(EMPTY_KEY);
        }
        if (!key.equals(key.strip()) || !key.chars().allMatch(c -> c >= ' ' && c <= '~')) {
            throw field.error(
                    "a key travels in an HTTP header, so it must be one line of ASCII with no space at either end");
        }
        return KeyDigest.of(key);
    }

    private KeyDigest fromDigest(Field field) {
        String digest = file.asText(field).toLowerCase(Locale.ROOT);
        if (!Sha256.isHex(digest)) {
            throw field.error("expected the key's SHA-256 as 64 hexadecimal digits");
        }
        if (digest.equals(Sha256.hex(""))) {
            throw field.error(EMPTY_KEY);
        }
        return new KeyDigest(digest, false);
    }
}
