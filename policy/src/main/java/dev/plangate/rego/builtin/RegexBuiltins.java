package dev.plangate.rego.builtin;

import static dev.plangate.rego.builtin.Builtin.linear;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.plangate.document.Ascii;
import dev.plangate.rego.value.ArrayValue;
import dev.plangate.rego.value.BooleanValue;
import dev.plangate.rego.value.ErrorCode;
import dev.plangate.rego.value.Fault;
import dev.plangate.rego.value.StringValue;
import dev.plangate.rego.value.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The {@code regex} family, with Go's rules for empty matches, splitting and replacement templates. */
final class RegexBuiltins {
    private RegexBuiltins() {}

    static Builtin.@Nullable Definition named(String name) {
        return switch (name) {
            case "regex.match" ->
                linear(
                        2,
                        in -> BooleanValue.of(
                                matcher(in, in.string(1), in.string(2)).find()));
            case "regex.is_valid" -> linear(1, RegexBuiltins::isValid);
            case "regex.split" -> linear(2, RegexBuiltins::split);
            case "regex.find_n" -> linear(3, in -> find(in, match -> group(in, match, 0)));
            case "regex.find_all_string_submatch_n" -> linear(3, in -> find(in, match -> groups(in, match)));
            case "regex.replace" -> linear(3, RegexBuiltins::replace);
            case "regex.template_match" ->
                linear(
                        4,
                        in -> BooleanValue.of(
                                matcher(in, template(in), in.string(2)).find()));
            default -> null;
        };
    }

    private static Matcher matcher(Operands in, String pattern, String text) {
        return Regexes.matcher(Regexes.get(pattern, in.environment()), text, in.environment());
    }

    /** The expression for a whole text in which only the parts between the delimiters are patterns. */
    private static String template(Operands in) {
        String template = in.string(1);
        char opening = delimiter(in, 3);
        char closing = delimiter(in, 4);
        StringBuilder regex = new StringBuilder("^");
        int depth = 0;
        int start = 0;
        for (int i = 0; i < template.length() && depth >= 0; i++) {
            char c = template.charAt(i);
            if (c == opening && ++depth == 1) {
                regex.append(Pattern.quote(template.substring(start, i)));
                start = i + 1;
            } else if (c != opening && c == closing && --depth == 0) {
                String part = template.substring(start, i);
                // Alone, so that no part can close the group of another.
                Regexes.get("^" + part + "$", in.environment());
                regex.append('(').append(part).append(')');
                start = i + 1;
            }
        }
        if (depth != 0) {
            throw Fault.builtin("the template's delimiters are unbalanced");
        }
        return regex + Pattern.quote(template.substring(start)) + "$";
    }

    private static char delimiter(Operands in, int position) {
        String text = in.string(position);
        if (text.length() != 1 || text.charAt(0) > 127) {
            throw Fault.builtin("a delimiter must be one ASCII character");
        }
        return text.charAt(0);
    }

    private static Value isValid(Operands in) {
        try {
            Regexes.get(in.string(1), in.environment());
            return BooleanValue.TRUE;
        } catch (Fault fault) {
            if (fault.code() == ErrorCode.LIMIT) {
                throw fault;
            }
            return BooleanValue.FALSE;
        }
    }

    /** Up to {@code limit} matches, or all when it is negative. An empty match right after another is none. */
    private static void forEachMatch(Operands in, Matcher match, String text, long limit, Runnable visitor) {
        int previousEnd = -1;
        long found = 0;
        for (int from = 0; found != limit && from <= text.length() && match.find(from); ) {
            int end = match.end();
            if (end > match.start() || end != previousEnd) {
                in.spendOnParts(1);
                visitor.run();
                found++;
            }
            boolean stuck = end == from;
            from = !stuck ? end : end + (end < text.length() ? Character.charCount(text.codePointAt(end)) : 1);
            previousEnd = end;
        }
    }

    private static Value find(Operands in, Function<Matcher, Value> describe) {
        String pattern = in.string(1);
        String text = in.string(2);
        long limit = in.integer(3);
        Matcher match = matcher(in, pattern, text);
        List<Value> found = new ArrayList<>();
        forEachMatch(in, match, text, limit, () -> found.add(describe.apply(match)));
        return ArrayValue.of(found);
    }

    private static StringValue group(Operands in, Matcher match, int group) {
        String text = Objects.requireNonNullElse(match.group(group), "");
        in.spendOnText(text.length());
        return StringValue.of(text);
    }

    private static Value groups(Operands in, Matcher match) {
        Value[] groups = new Value[match.groupCount() + 1];
        Arrays.setAll(groups, group -> group(in, match, group));
        return ArrayValue.of(groups);
    }

    private static Value split(Operands in) {
        String pattern = in.string(1);
        String text = in.string(2);
        Matcher match = matcher(in, pattern, text);
        if (text.isEmpty() && !pattern.isEmpty()) {
            return ArrayValue.of(in.second());
        }
        List<String> parts = new ArrayList<>();
        int[] last = {0, 0};
        forEachMatch(in, match, text, -1, () -> {
            if (match.end() != 0) {
                parts.add(text.substring(last[1], match.start()));
            }
            last[0] = match.start();
            last[1] = match.end();
        });
        if (last[0] != text.length()) {
            parts.add(text.substring(last[1]));
        }
        return ArrayValue.ofStrings(parts);
    }

    private static Value replace(Operands in) {
        String text = in.string(1);
        String pattern = in.string(2);
        String template = in.string(3);
        Matcher match = matcher(in, pattern, text);
        StringBuilder out = new StringBuilder();
        int[] copied = {0};
        forEachMatch(in, match, text, -1, () -> {
            out.append(text, copied[0], match.start());
            expand(in, template, match, out);
            copied[0] = match.end();
        });
        return StringValue.of(out.append(text, copied[0], text.length()).toString());
    }

    /** <code>$1</code>, <code>$name</code> and <code>${name}</code> are groups, empty when unknown; $$ is a $. */
    private static void expand(Operands in, String template, Matcher match, StringBuilder out) {
        in.spend(template.length());
        int at = 0;
        for (int dollar = template.indexOf('$'); dollar >= 0; dollar = template.indexOf('$', at)) {
            out.append(template, at, dollar);
            boolean braced = template.startsWith("{", dollar + 1);
            int start = dollar + (braced ? 2 : 1);
            int end = start;
            while (end < template.length()
                    && (Character.isLetterOrDigit(template.charAt(end)) || template.charAt(end) == '_')) {
                end++;
            }
            if (end == start || (braced && !template.startsWith("}", end))) {
                out.append('$');
                at = dollar + (template.startsWith("$", dollar + 1) ? 2 : 1);
            } else {
                int group = groupNumber(template.substring(start, end), match);
                out.append(
                        group < 0 || group > match.groupCount()
                                ? ""
                                : group(in, match, group).text());
                at = braced ? end + 1 : end;
            }
        }
        out.append(template, at, template.length());
    }

    private static int groupNumber(String name, Matcher match) {
        boolean number = Ascii.isDigits(name) && name.length() < 9 && (name.length() == 1 || name.charAt(0) != '0');
        return number ? Integer.parseInt(name) : match.pattern().namedGroups().getOrDefault(name, -1);
    }
}
