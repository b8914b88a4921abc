package dev.plangate.rego.builtin;

import static dev.plangate.rego.builtin.Builtin.linear;
import static dev.plangate.rego.builtin.Builtin.selfPaying;

import dev.plangate.rego.value.ArrayValue;
import dev.plangate.rego.value.BooleanValue;
import dev.plangate.rego.value.CollectionValue;
import dev.plangate.rego.value.ErrorCode;
import dev.plangate.rego.value.Fault;
import dev.plangate.rego.value.NumberValue;
import dev.plangate.rego.value.ObjectValue;
import dev.plangate.rego.value.SetValue;
import dev.plangate.rego.value.StringValue;
import dev.plangate.rego.value.Value;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** String builtins. Positions and lengths count code points, and letter case changes one code point at a time. */
final class StringBuiltins {
    /** The worst case of a search compares every pair of characters, many in one step. */
    private static final int COMPARISONS_PER_STEP = 256;

    private StringBuiltins() {}

    static Builtin.@Nullable Definition named(String name) {
        return switch (name) {
            case "startswith" ->
                selfPaying(2, in -> BooleanValue.of(in.string(1).startsWith(affix(in))));
            case "endswith" -> selfPaying(2, in -> BooleanValue.of(in.string(1).endsWith(affix(in))));
            case "contains" -> linear(2, in -> BooleanValue.of(in.string(1).contains(sought(in))));
            case "indexof" -> linear(2, StringBuiltins::indexOf);
            case "indexof_n" -> linear(2, StringBuiltins::indexesOf);
            case "concat" -> linear(2, StringBuiltins::concat);
            case "substring" -> linear(3, StringBuiltins::substring);
            case "split" -> linear(2, in -> ArrayValue.ofStrings(split(in)));
            case "replace" -> linear(3, in -> replace(in, in.string(1), List.of(in.string(2)), List.of(in.string(3))));
            case "lower" -> linear(1, in -> map(in.string(1), Character::toLowerCase));
            case "upper" -> linear(1, in -> map(in.string(1), Character::toUpperCase));
            case "trim" -> linear(2, in -> trim(in.string(1), cutset(in), true, true));
            case "trim_left" -> linear(2, in -> trim(in.string(1), cutset(in), true, false));
            case "trim_right" -> linear(2, in -> trim(in.string(1), cutset(in), false, true));
            case "trim_space" -> linear(1, in -> trim(in.string(1), StringBuiltins::isSpace, true, true));
            case "trim_prefix" -> linear(2, StringBuiltins::trimPrefix);
            case "trim_suffix" -> linear(2, StringBuiltins::trimSuffix);
            case "sprintf" -> linear(2, in -> StringValue.of(Sprintf.format(in)));
            case "internal.template_string" -> linear(1, StringBuiltins::template);
            case "strings.any_prefix_match" -> linear(2, in -> anyMatch(in, String::startsWith));
            case "strings.any_suffix_match" -> linear(2, in -> anyMatch(in, String::endsWith));
            case "strings.count" ->
                linear(2, in -> NumberValue.of(split(in).size() + (in.string(2).isEmpty() ? 1 : -1)));
            case "strings.replace_n" -> linear(2, StringBuiltins::replaceAll);
            case "strings.reverse" ->
                linear(
                        1,
                        in -> StringValue.of(
                                new StringBuilder(in.string(1)).reverse().toString()));
            default -> null;
        };
    }

    private static String affix(Operands in) {
        in.spend(in.second().weight());
        return in.string(2);
    }

    /** The second operand, once a search for it in the first is paid for. */
    private static String sought(Operands in) {
        in.spend((long) in.string(1).length() * in.string(2).length() / COMPARISONS_PER_STEP);
        return in.string(2);
    }

    private static String nonEmptySought(Operands in) {
        String sought = sought(in);
        if (sought.isEmpty()) {
            throw Fault.builtin("empty search character");
        }
        return sought;
    }

    private static Value indexOf(Operands in) {
        int at = in.string(1).indexOf(nonEmptySought(in));
        return NumberValue.of(at < 0 ? -1 : in.string(1).codePointCount(0, at));
    }

    private static Value indexesOf(Operands in) {
        String text = in.string(1);
        String sought = nonEmptySought(in);
        List<Value> indexes = new ArrayList<>();
        int counted = 0;
        int codePoints = 0;
        for (int at = text.indexOf(sought); at >= 0; at = text.indexOf(sought, at + 1)) {
            in.spendOnParts(1);
            codePoints += text.codePointCount(counted, at);
            counted = at;
            indexes.add(NumberValue.of(codePoints));
        }
        return ArrayValue.of(indexes);
    }

    private static Value concat(Operands in) {
        String separator = in.string(1);
        CollectionValue parts = in.arrayOrSet(2);
        in.spendOnText((long) separator.length() * parts.size());
        String[] texts = new String[parts.size()];
        for (int i = 0; i < texts.length; i++) {
            texts[i] = in.stringPart(2, parts.valueAt(i));
        }
        return StringValue.of(String.join(separator, texts));
    }

    private static Value substring(Operands in) {
        String text = in.string(1);

        long offset = in.integer(2);
        long length = in.integer(3);
        if (offset < 0) {
            throw Fault.builtin("negative offset");
        }
        int total = text.codePointCount(0, text.length());
        int skipped = (int) Math.min(offset, total);
        int taken = (int) (length < 0 ? total - skipped : Math.min(length, total - skipped));
        int start = text.offsetByCodePoints(0, skipped);
        return StringValue.of(text.substring(start, text.offsetByCodePoints(start, taken)));
    }

    private static List<String> split(Operands in) {
        String text = in.string(1);
        String separator = sought(in);
        if (separator.isEmpty()) {
            in.spendOnParts(text.length());
            return text.codePoints().mapToObj(Character::toString).toList();
        }
        List<String> parts = new ArrayList<>();
        int start = 0;
        for (int at = text.indexOf(separator); at >= 0; at = text.indexOf(separator, start)) {
            in.spendOnParts(1);
            parts.add(text.substring(start, at));
            start = at + separator.length();
        }
        parts.add(text.substring(start));
        return parts;
    }

    private static Value replaceAll(Operands in) {
        ObjectValue patterns = in.object(1);
        String text = in.string(2);
        List<String> olds = new ArrayList<>();
        List<String> news = new ArrayList<>();
        for (int i = 0; i < patterns.size(); i++) {
            olds.add(in.stringPart(1, patterns.keyAt(i)));
            news.add(in.stringPart(1, patterns.valueAt(i)));
        }
        return replace(in, text, olds, news);
    }

    /** An empty pattern fits before every byte, even inside a character. */
    private static Value replace(Operands in, String text, List<String> olds, List<String> news) {
        if (!olds.contains("")) {
            return StringValue.of(replaced(in, text, olds, news));
        }
        UnaryOperator<String> asBytes = part -> new String(Utf8.encode(part), StandardCharsets.ISO_8859_1);
        String bytes = replaced(
                in,
                asBytes.apply(text),
                olds.stream().map(asBytes).toList(),
                news.stream().map(asBytes).toList());
        return StringValue.of(Utf8.decode(bytes.getBytes(StandardCharsets.ISO_8859_1)));
    }

    /** One pass, in which the first pattern that fits at a place wins. */
    private static String replaced(Operands in, String text, List<String> olds, List<String> news) {
        for (String old : olds) {
            in.spend(text.length() * (old.length() / 8 + 1L) / 4);
        }
        StringBuilder out = new StringBuilder(text.length());
        for (int at = 0; at <= text.length(); ) {
            int matched = 0;
            for (int i = 0; matched == 0 && i < olds.size(); i++) {
                if (text.startsWith(olds.get(i), at)) {
                    in.spendOnText(news.get(i).length());
                    out.append(news.get(i));
                    matched = olds.get(i).length();
                }
            }
            if (matched == 0 && at < text.length()) {
                out.append(text.charAt(at));
            }
            at += Math.max(matched, 1);
        }
        return out.toString();
    }

    private static Value map(String text, IntUnaryOperator change) {
        StringBuilder out = new StringBuilder(text.length());
        for (int at = 0; at < text.length(); ) {
            int c = text.codePointAt(at);
            out.appendCodePoint(change.applyAsInt(c));
            at += Character.charCount(c);
        }
        return StringValue.of(out.toString());
    }

    private static IntPredicate cutset(Operands in) {
        String cutset = sought(in);
        return c -> cutset.indexOf(c) >= 0;
    }

    private static boolean isSpace(int c) {
        return (c >= '\t' && c <= '\r') || c == 0x85 || Character.isSpaceChar(c);
    }

    private static Value trim(String text, IntPredicate cut, boolean left, boolean right) {
        int start = 0;
        int end = text.length();
        while (left && start < end && cut.test(text.codePointAt(start))) {
            start += Character.charCount(text.codePointAt(start));
        }
        while (right && start < end && cut.test(text.codePointBefore(end))) {
            end -= Character.charCount(text.codePointBefore(end));
        }
        return StringValue.of(text.substring(start, end));
    }

    private static Value trimPrefix(Operands in) {
        String text = in.string(1);
        String prefix = in.string(2);
        return text.startsWith(prefix) ? StringValue.of(text.substring(prefix.length())) : in.first();
    }

    private static Value trimSuffix(Operands in) {
        String text = in.string(1);
        String suffix = in.string(2);
        return text.endsWith(suffix) ? StringValue.of(text.substring(0, text.length() - suffix.length())) : in.first();
    }

    private static Value anyMatch(Operands in, BiPredicate<String, String> matches) {
        List<String> texts = strings(in, 1);
        List<String> affixes = strings(in, 2);
        in.spend((long) texts.size() * in.second().weight());
        for (String text : texts) {
            for (String affix : affixes) {
                if (matches.test(text, affix)) {
                    return BooleanValue.TRUE;
                }
            }
        }
        return BooleanValue.FALSE;
    }

    private static List<String> strings(Operands in, int position) {
        if (in.get(position) instanceof StringValue single) {
            return List.of(single.text());
        }
        CollectionValue parts = in.arrayOrSet(position);
        List<String> texts = new ArrayList<>(parts.size());
        for (int i = 0; i < parts.size(); i++) {
            texts.add(in.stringPart(position, parts.valueAt(i)));
        }
        return texts;
    }

    /** The compiler passes each expression of a template as the set of its values. */
    private static Value template(Operands in) {
        StringBuilder out = new StringBuilder();
        for (Value part : in.array(1).values()) {
            Value shown = part;
            if (part instanceof SetValue values) {
                if (values.size() > 1) {
                    throw new Fault(ErrorCode.CONFLICT, "template-strings must not produce multiple outputs");
                }
                shown = values.isEmpty() ? StringValue.of("<undefined>") : values.valueAt(0);
            }
            out.append(shown instanceof StringValue string ? string.text() : shown.toString());
        }
        return StringValue.of(out.toString());
    }
}
