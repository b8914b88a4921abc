package dev.plangate.contract;

import com.networknt.schema.SchemaException;
import com.networknt.schema.path.NodePath;
import dev.plangate.decision.Reason;
import dev.plangate.decision.ReasonCode;
import dev.plangate.document.Json;
import dev.plangate.document.SafeText;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Words the validator's findings. They quote the schema and name keys, and never quote a value that was sent. */
final class SchemaErrors {
    private static final int MAX_REASONS = 10;
    private static final Set<String> ABOUT_A_KEY =
            Set.of("required", "additionalProperties", "unevaluatedProperties", "propertyNames");

    private SchemaErrors() {}

    static List<Reason> toReasons(List<com.networknt.schema.Error> errors) {
        if (errors.isEmpty()) {
            return List.of();
        }
        return errors.stream()
                .map(SchemaErrors::toReason)
                .distinct()
                .limit(MAX_REASONS)
                .toList();
    }

    static Reason unusable(String cause) {
        return ReasonCode.ARGUMENTS_INVALID.because("The arguments cannot be checked against the tool's schema: "
                + cause + ". Ask an admin to have the server's schema fixed.");
    }

    /** Only messages that are known to speak of the schema are passed on. */
    static String causeOf(RuntimeException failure) {
        return failure instanceof InvalidToolException || failure instanceof SchemaException
                ? SafeText.excerpt(String.valueOf(failure.getMessage()))
                : "it is malformed";
    }

    private static Reason toReason(com.networknt.schema.Error error) {
        String keyword = String.valueOf(error.getKeyword());
        String name = nameOf(error.getInstanceLocation());
        if (ABOUT_A_KEY.contains(keyword) && error.getProperty() != null) {
            name = Argument.nameOf(name, error.getProperty());
        }
        String subject = name.isEmpty() ? "The call" : "The argument " + SafeText.quote(name);
        NodePath route = error.getEvaluationPath();
        boolean alternative = route != null && (route.contains("anyOf") || route.contains("oneOf"));
        return ReasonCode.ARGUMENTS_INVALID.because(
                name.isEmpty() ? null : SafeText.excerpt(name),
                subject + " " + complaint(keyword, error.getSchemaNode())
                        + (alternative ? ", in one of the schema's alternatives" : "")
                        + ". Correct it and call again.");
    }

    private static String complaint(String keyword, @Nullable JsonNode rule) {
        String wanted = rule == null ? "" : SafeText.excerpt(Json.text(rule));
        return switch (keyword) {
            case "required" -> "is required";
            case "additionalProperties", "unevaluatedProperties", "false" -> "is not allowed by the tool's schema";
            case "type" -> "must be of type " + wanted;
            case "enum" -> "must be one of " + wanted;
            case "const" -> "must be " + wanted;
            case "oneOf" -> "must have exactly one of the allowed forms";
            default -> "breaks the schema's rule " + SafeText.excerpt(keyword) + ": " + wanted;
        };
    }

    private static String nameOf(@Nullable NodePath location) {
        String name = "";
        for (int i = 0; location != null && i < location.getNameCount(); i++) {
            name = Argument.nameOf(name, location.getName(i));
        }
        return name;
    }
}
