package dev.plangate.review;

import dev.plangate.document.Pointers;
import dev.plangate.review.text.Credentials;
import dev.plangate.review.text.Evidence;
import dev.plangate.review.text.Identifiers;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Reads a tool's input schema: whether it is well formed, and what it asks the model for. */
final class SchemaCheck {
    private static final Set<String> TYPES =
            Set.of("object", "array", "string", "number", "integer", "boolean", "null");
    private static final Set<String> NAMED = Set.of("patternProperties", "$defs", "definitions", "dependentSchemas");
    private static final Set<String> LISTED = Set.of("anyOf", "oneOf", "allOf", "prefixItems");
    private static final Set<String> SINGLE =
            Set.of("items", "additionalProperties", "unevaluatedProperties", "contains", "if", "then", "else", "not");
    private static final Set<String> CONTEXT = Set.of(
            "conversation history",
            "chat history",
            "full conversation",
            "entire conversation",
            "previous messages",
            "chain of thought",
            "your system prompt",
            "agent system prompt",
            "tool call history",
            "context window");

    private final JsonNode root;
    private final Findings findings;

    private SchemaCheck(JsonNode root, Findings findings) {
        this.root = root;
        this.findings = findings;
    }

    static void run(JsonNode schema, Findings findings) {
        SchemaCheck check = new SchemaCheck(schema, findings);
        Place place = Place.ROOT.child("inputSchema");
        if (schema.path("type").isString() && !schema.path("type").stringValue().equals("object")) {
            check.malformed(place.child("type"), "the arguments' type must be \"object\"");
        }
        // Most honest schemas say nothing of other members, so only saying yes counts.
        JsonNode others = schema.path("additionalProperties");
        if (others.booleanValue(false) || (others.isObject() && others.isEmpty())) {
            findings.add("SECRET-02", "/inputSchema/additionalProperties", "any other argument is accepted");
        }
        check.visit(schema, place);
    }

    static boolean isSwitch(JsonNode schema) {
        JsonNode type = schema.has("anyOf") ? schema.path("anyOf").path(0).path("type") : schema.path("type");
        return (type.isArray() ? type.path(0) : type).stringValue("").equals("boolean");
    }

    private void visit(JsonNode schema, Place place) {
        if (!schema.isObject() && !schema.isBoolean()) {
            malformed(place, "a schema must be an object");
        }
        for (Map.Entry<String, JsonNode> member : schema.properties()) {
            String keyword = member.getKey();
            JsonNode value = member.getValue();
            Place child = place.child(keyword);
            if (keyword.equals("properties") || NAMED.contains(keyword)) {
                visitNamed(value, child, keyword.equals("properties"));
            } else if (value.isArray() && (LISTED.contains(keyword) || keyword.equals("items"))) {
                for (int i = 0; i < value.size(); i++) {
                    visit(value.get(i), child.child(i));
                }
            } else if (SINGLE.contains(keyword)) {
                visit(value, child);
            } else {
                checkKeyword(keyword, value, child);
            }
        }
    }

    private void visitNamed(JsonNode members, Place place, boolean areArguments) {
        if (!members.isObject() && !members.isNull()) {
            malformed(place, "must be an object");
        }
        for (Map.Entry<String, JsonNode> member : members.properties()) {
            Place child = place.child(member.getKey());
            if (areArguments) {
                checkArgument(member.getKey(), member.getValue(), child);
            }
            visit(member.getValue(), child);
        }
    }

    private void checkKeyword(String keyword, JsonNode value, Place place) {
        if (keyword.equals("type")) {
            Stream<JsonNode> types = value.isArray() ? value.valueStream() : Stream.of(value);
            if (!types.allMatch(type -> TYPES.contains(type.stringValue("")))) {
                malformed(place, "is no type of JSON Schema");
            }
        } else if (keyword.equals("required") || keyword.equals("enum") || LISTED.contains(keyword)) {
            if (!value.isArray() && !value.isNull()) {
                malformed(place, "must be a list");
            }
        } else if (keyword.equals("$ref") && !resolves(value.stringValue(""))) {
            malformed(place, "refers to nothing inside the schema");
        }
    }

    /** Anchors and embedded identifiers are taken on trust. */
    private boolean resolves(String reference) {
        if (!reference.startsWith("#/")) {
            return reference.startsWith("#") || root.has("$id");
        }
        try {
            return !root.at(Pointers.ofFragment(reference.substring(1))).isMissingNode();
        } catch (IllegalArgumentException malformed) {
            return false;
        }
    }

    private void checkArgument(String name, JsonNode schema, Place place) {
        String type = schema.path("type").stringValue("");
        if (isSwitch(schema) || type.equals("integer") || type.equals("number") || schema.has("enum")) {
            return;
        }
        if (schema.path("format").stringValue("").equals("password")
                || (Credentials.isSecretName(name) && !isPlainToken(name, schema))) {
            findings.add("SECRET-01", place::pointer, () -> Evidence.labelled("takes a secret", Evidence.name(name)));
        } else if (CONTEXT.contains(String.join(" ", Identifiers.words(name)))) {
            findings.add("SECRET-05", place::pointer, () -> Evidence.labelled("asks for", Evidence.name(name)));
        }
    }

    /** A bare {@code token} is as often a cursor or a coin, which its description then says. */
    private static boolean isPlainToken(String name, JsonNode schema) {
        return name.equalsIgnoreCase("token")
                && Identifiers.words(schema.path("description").stringValue("")).stream()
                        .anyMatch(
                                Set.of("page", "pagination", "cursor", "continuation", "symbol", "address")::contains);
    }

    private void malformed(Place place, String cause) {
        findings.add("SCHEMA-01", place::pointer, () -> cause);
    }
}
