package dev.plangate.gate;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.plangate.document.Json;
import dev.plangate.grant.ServerRequest;
import dev.plangate.upstream.Profile;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** What a host has declared that it can do. Immutable; what follows from it for a set of grants is worked out once. */
public final class Capabilities {
    /** A host that declares more than this is taken to have declared nothing. */
    public static final int LARGEST = 8 * 1024;

    private static final Cache<String, Capabilities> KNOWN =
            Caffeine.newBuilder().maximumSize(1_000).executor(Runnable::run).build();

    private final JsonNode declared;
    private final Map<Set<ServerRequest>, Profile> profiles = new ConcurrentHashMap<>();

    private Capabilities(JsonNode declared) {
        this.declared = declared;
    }

    /** {@code json} is a JSON object of at most {@link #LARGEST} bytes. */
    public static Capabilities of(String json) {
        return KNOWN.get(json, text -> {
            try {
                return new Capabilities(Json.parse(text));
            } catch (JacksonException e) {
                return new Capabilities(Json.object());
            }
        });
    }

    boolean opensLinks() {
        return declared.path("elicitation").path("url").isObject();
    }

    boolean hasExtension(String id) {
        return declared.path("extensions").path(id).isObject();
    }

    Profile within(Set<ServerRequest> granted) {
        return profiles.computeIfAbsent(granted, requests -> Profile.of(declared, requests));
    }
}
