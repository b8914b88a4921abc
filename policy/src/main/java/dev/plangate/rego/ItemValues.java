package dev.plangate.rego;

import dev.plangate.document.Json;
import dev.plangate.facts.ResourceUri;
import dev.plangate.grant.ServerAccess;
import dev.plangate.rego.value.Value;
import dev.plangate.rego.value.Values;
import tools.jackson.databind.node.ObjectNode;

/** Builds {@code input.item}: the resource, template or prompt that a request names. */
final class ItemValues {
    private ItemValues() {}

    static Value resource(ServerAccess access, String uri) {
        return Values.fromJson(
                item("resource", access, uri, ResourceUri.masked(uri)).put("dotted", ResourceUri.hasDotSegment(uri)));
    }

    static Value template(ServerAccess access, String uriTemplate) {
        ObjectNode item = item("template", access, uriTemplate, ResourceUri.masked(uriTemplate));
        access.grantsMeeting(uriTemplate).forEach(item.putArray("met_by")::add);
        return Values.fromJson(item);
    }

    static Value prompt(ServerAccess access, String name) {
        return Values.fromJson(item("prompt", access, name, name));
    }

    private static ObjectNode item(String kind, ServerAccess access, String name, String shown) {
        return Json.object()
                .put("kind", kind)
                .put("server", access.server())
                .put("name", name)
                .put("shown", shown);
    }
}
