package dev.plangate.rego.builtin;

import static dev.plangate.rego.builtin.Builtin.linear;
import static dev.plangate.rego.builtin.Builtin.selfPaying;

import dev.plangate.rego.value.ArrayValue;
import dev.plangate.rego.value.BooleanValue;
import dev.plangate.rego.value.NullValue;
import dev.plangate.rego.value.StringValue;
import dev.plangate.rego.value.Value;
import org.jspecify.annotations.Nullable;

/** The {@code glob} family. */
final class GlobBuiltins {
    private static final PatternCache<Glob> GLOBS = new PatternCache<>(Glob::new, Glob::size);
    private static final int[] NO_DELIMITERS = {};
    private static final int[] DEFAULT_DELIMITERS = {'.'};

    private GlobBuiltins() {}

    static Builtin.@Nullable Definition named(String name) {
        return switch (name) {
            case "glob.match" -> selfPaying(3, GlobBuiltins::match);
            case "glob.quote_meta" -> linear(1, GlobBuiltins::quote);
            default -> null;
        };
    }

    private static Value match(Operands in) {
        String pattern = in.string(1);
        int[] delimiters = delimiters(in);
        String text = in.string(3);
        in.spend(in.first().weight() + (long) in.third().weight() * (1 + delimiters.length));
        return BooleanValue.of(GLOBS.get(pattern).matches(text, delimiters, in.environment()));
    }

    private static int[] delimiters(Operands in) {
        if (in.second() instanceof NullValue) {
            return NO_DELIMITERS;
        }
        ArrayValue given = in.array(2);
        int[] delimiters = new int[given.size()];
        for (int i = 0; i < delimiters.length; i++) {
            String delimiter = in.stringPart(2, given.valueAt(i));
            if (delimiter.isEmpty() || delimiter.length() != Character.charCount(delimiter.codePointAt(0))) {
                throw Operands.invalid(2, "must contain only single characters");
            }
            delimiters[i] = delimiter.codePointAt(0);
        }
        return delimiters.length == 0 ? DEFAULT_DELIMITERS : delimiters;
    }

    private static Value quote(Operands in) {
        StringBuilder out = new StringBuilder();
        for (char c : in.string(1).toCharArray()) {
            out.append("*?\\[]{}".indexOf(c) >= 0 ? "\\" : "").append(c);
        }
        return StringValue.of(out.toString());
    }
}
