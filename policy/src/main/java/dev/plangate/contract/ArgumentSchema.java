package dev.plangate.contract;

import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.plangate.decision.Reason;
import dev.plangate.decision.ReasonCode;
import dev.plangate.document.Json;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A tool's input schema. Safe to share between threads. */
public final class ArgumentSchema {
    private final JsonNode schema;

    private ArgumentSchema(JsonNode schema) {
        this.schema = schema;
    }

    public static ArgumentSchema compile(JsonNode inputSchema) {
        return new ArgumentSchema(inputSchema);
    }

    /** Why these arguments are invalid; empty when they are valid. */
    public List<Reason> validate(JsonNode arguments) {
        Schema compiled = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
                .getSchema(schema);
        return compiled.validate(arguments).stream()
                .limit(10)
                .map(error -> ReasonCode.ARGUMENTS_INVALID.because("The schema's " + error.getKeyword() + " fails."))
                .toList();
    }

    /** The arguments with omitted ones at their defaults. The given tree is never changed. */
    public JsonNode withDefaults(JsonNode arguments) {
        ObjectNode judged = Json.object();
        arguments.properties().forEach(member -> judged.set(member.getKey(), member.getValue()));
        for (Map.Entry<String, JsonNode> property : schema.path("properties").properties()) {
            if (property.getValue().hasNonNull("default")) {
                judged.putIfAbsent(property.getKey(), property.getValue().get("default"));
            }
        }
        return judged;
    }

    /** The top-level names that the schema describes. */
    public Collection<String> argumentNames() {
        return schema.path("properties").propertyNames();
    }

    boolean describes(ArgumentPath argument) {
        return argumentNames().contains(argument.segments().get(0));
    }
}
