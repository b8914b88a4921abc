package dev.plangate.contract;

import dev.plangate.document.Pointers;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** Finds what a reference points at inside its own schema. Nothing is ever loaded. */
final class SchemaReferences {
    private static final List<String> REFERENCES = List.of("$ref", "$dynamicRef", "$recursiveRef");

    private final JsonNode root;
    private final Map<String, JsonNode> named = new HashMap<>();
    private final IdentityHashMap<JsonNode, JsonNode> resources = new IdentityHashMap<>();

    SchemaReferences(JsonNode root) {
        this.root = root;
        index(root, root);
    }

    List<JsonNode> targetsOf(JsonNode schema) {
        return REFERENCES.stream()
                .map(schema::path)
                .filter(JsonNode::isString)
                .map(reference -> resolve(reference.stringValue(), resources.getOrDefault(schema, root)))
                .toList();
    }

    private JsonNode resolve(String reference, JsonNode enclosing) {
        int hash = reference.indexOf('#');
        String document = hash < 0 ? reference : reference.substring(0, hash);
        String fragment = hash < 0 ? "" : reference.substring(hash + 1);
        if (!fragment.isEmpty() && !fragment.startsWith("/")) {
            return find("#" + fragment);
        }
        JsonNode resource = document.isEmpty() ? enclosing : find(lastSegment(document));
        return resource.at(Pointers.ofFragment(fragment));
    }

    private JsonNode find(String name) {
        return named.getOrDefault(name, MissingNode.getInstance());
    }

    private void index(JsonNode node, JsonNode enclosing) {
        String id = node.path("$id").stringValue("");
        JsonNode resource = id.isEmpty() || id.startsWith("#") ? enclosing : node;
        if (!id.isEmpty()) {
            named.putIfAbsent(lastSegment(id), node);
        }
        for (String keyword : List.of("$anchor", "$dynamicAnchor")) {
            if (node.path(keyword).isString()) {
                named.putIfAbsent("#" + node.path(keyword).stringValue(), node);
            }
        }
        if (REFERENCES.stream().anyMatch(node::has)) {
            resources.put(node, resource);
        }
        node.forEach(child -> index(child, resource));
    }

    /** What the relative and the absolute spelling of an identifier have in common. */
    private static String lastSegment(String id) {
        return id.substring(id.lastIndexOf('/') + 1, id.endsWith("#") ? id.length() - 1 : id.length());
    }
}
