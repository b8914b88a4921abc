package dev.plangate.upstream;

import dev.plangate.document.CanonicalJson;
import dev.plangate.document.Json;
import dev.plangate.document.WireNames;
import dev.plangate.grant.ServerRequest;
import dev.plangate.protocol.RawJson;
import java.util.EnumSet;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a server is told that a host can do: the capabilities that the host declared, less the requests that its agent
 * is not granted. Servers offer different tools, and behave differently, by this.
 *
 * @param key equal for equal capabilities
 * @param requests what a server may ask of this host
 */
public record Profile(RawJson capabilities, String key, Set<ServerRequest> requests) {

    public static Profile of(JsonNode declared, Set<ServerRequest> granted) {
        ObjectNode told = Json.object();
        declared.properties().forEach(capability -> told.set(capability.getKey(), capability.getValue()));
        Set<ServerRequest> requests = EnumSet.noneOf(ServerRequest.class);
        for (ServerRequest request : ServerRequest.values()) {
            String name = WireNames.of(request);
            if (granted.contains(request) && told.path(name).isObject()) {
                requests.add(request);
            } else {
                told.remove(name);
            }
        }
        // A host's own tasks only ever run what a server asks of it.
        if (requests.isEmpty()) {
            told.remove("tasks");
        }
        return new Profile(RawJson.of(told), CanonicalJson.digest(told), Set.copyOf(requests));
    }

    /** A host that can do everything granted, to which a server shows the most tools. */
    public static Profile widest(Set<ServerRequest> granted) {
        return of(Json.parse("""
                {"elicitation": {"form": {}, "url": {}}, "sampling": {"tools": {}}, "roots": {"listChanged": true},
                 "tasks": {"requests": {"sampling": {"createMessage": {}}, "elicitation": {"create": {}}}}}
                """), granted);
    }
}
