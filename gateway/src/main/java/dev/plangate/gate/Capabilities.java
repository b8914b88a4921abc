package dev.plangate.gate;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.plangate.document.Json;
import dev.plangate.grant.ServerRequest;
import dev.plangate.protocol.RawObject;
import dev.plangate.upstream.Profile;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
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

    /** What this request needs beyond its kind's capability, if the host has not declared it. */
    @Nullable
    String lackedFor(ServerRequest kind, RawObject params) {
        if (kind == ServerRequest.SAMPLING) {
            boolean usesTools = params.has("tools") || params.has("toolChoice");
            return usesTools && !declared.path("sampling").has("tools") ? "sampling.tools" : null;
        }
        if (kind != ServerRequest.ELICITATION) {
            return null;
        }
        if ("url".equals(params.string("mode"))) {
            return opensLinks() ? null : "elicitation.url";
        }
        // A host that names no mode takes forms.
        return opensLinks() && !declared.path("elicitation").has("form") ? "elicitation.form" : null;
    }

    boolean hasExtension(String id) {
        return declared.path("extensions").path(id).isObject();
    }

    Profile within(Set<ServerRequest> granted) {
        return profiles.computeIfAbsent(granted, requests -> Profile.of(declared, requests));
    }
}
