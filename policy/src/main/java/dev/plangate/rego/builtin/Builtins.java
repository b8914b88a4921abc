package dev.plangate.rego.builtin;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds builtins by name. Each family is a switch and not a table, so only what a policy uses is ever linked. */
public final class Builtins {
    private Builtins() {}

    public static Optional<Builtin> named(String name) {
        int dot = name.indexOf('.');
        Builtin.Definition definition = switch (dot < 0 ? "" : name.substring(0, dot)) {
            case "", "internal" -> unqualified(name);
            case "array", "graph" -> CollectionBuiltins.named(name);
            case "base64", "base64url", "hex", "urlquery", "crypto" -> EncodingBuiltins.named(name);
            case "bits", "numbers" -> IntegerBuiltins.named(name);
            case "glob" -> GlobBuiltins.named(name);
            case "json" -> JsonBuiltins.named(name);
            case "net" -> CidrBuiltins.named(name);
            case "object" -> ObjectBuiltins.named(name);
            case "regex" -> RegexBuiltins.named(name);
            case "semver" -> SemverBuiltins.named(name);
            case "strings" -> StringBuiltins.named(name);
            case "time" -> TimeBuiltins.named(name);
            case "units" -> UnitBuiltins.named(name);
            default -> null;
        };
        return definition == null ? Optional.empty() : Optional.of(new Builtin(name, definition));
    }

    private static Builtin.@Nullable Definition unqualified(String name) {
        Builtin.Definition found = ValueBuiltins.named(name);
        found = found != null ? found : StringBuiltins.named(name);
        found = found != null ? found : CollectionBuiltins.named(name);
        return found != null ? found : NumberBuiltins.named(name);
    }
}
