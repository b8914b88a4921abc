package dev.plangate.rego.builtin;

import static dev.plangate.rego.builtin.Builtin.linear;

import dev.plangate.document.Ascii;
import dev.plangate.document.SafeText;
import dev.plangate.rego.value.BooleanValue;
import dev.plangate.rego.value.Fault;
import dev.plangate.rego.value.NumberValue;
import dev.plangate.rego.value.StringValue;
import dev.plangate.rego.value.Value;
import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The {@code semver} family. Like OPA, it allows a leading {@code v} and leading zeros. */
final class SemverBuiltins {
    private static final int MAX_LENGTH = 1_000;

    private SemverBuiltins() {}

    private record Version(List<String> release, List<String> preRelease) {}

    static Builtin.@Nullable Definition named(String name) {
        return switch (name) {
            case "semver.is_valid" ->
                linear(1, in -> BooleanValue.of(in.first() instanceof StringValue && parse(in, 1) != null));
            case "semver.compare" -> linear(2, SemverBuiltins::compare);
            default -> null;
        };
    }

    private static Value compare(Operands in) {
        Version a = parse(in, 1);
        Version b = parse(in, 2);
        if (a == null || b == null) {
            int position = a == null ? 1 : 2;
            throw Fault.builtin("operand " + position + ": string " + SafeText.quote(in.string(position))
                    + " is not a valid SemVer");
        }
        int order = compare(a.release(), b.release());
        if (order == 0) {
            order = Boolean.compare(a.preRelease().isEmpty(), b.preRelease().isEmpty());
        }
        return NumberValue.of(Integer.signum(order != 0 ? order : compare(a.preRelease(), b.preRelease())));
    }

    private static int compare(List<String> a, List<String> b) {
        for (int i = 0; i < a.size() && i < b.size(); i++) {
            int order = compareIdentifiers(a.get(i), b.get(i));
            if (order != 0) {
                return order;
            }
        }
        return a.size() - b.size();
    }

    private static int compareIdentifiers(String a, String b) {
        if (Ascii.isDigits(a) != Ascii.isDigits(b)) {
            return Ascii.isDigits(a) ? -1 : 1;
        }
        return Ascii.isDigits(a) ? new BigInteger(a).compareTo(new BigInteger(b)) : a.compareTo(b);
    }

    private static @Nullable Version parse(Operands in, int position) {
        String text = in.string(position);
        if (text.length() > MAX_LENGTH) {
            throw Fault.limit("a version is longer than " + MAX_LENGTH + " characters");
        }
        in.spendOnParts(text.length());
        String[] withMetadata = text.substring(text.startsWith("v") ? 1 : 0).split("\\+", 2);
        String[] withPreRelease = withMetadata[0].split("-", 2);
        List<String> release = identifiers(withPreRelease, 0);
        List<String> preRelease = identifiers(withPreRelease, 1);
        boolean valid = release.size() == 3
                && release.stream()
                        .allMatch(part -> Ascii.isDigits(part) && new BigInteger(part).bitLength() < Long.SIZE)
                && preRelease.stream().allMatch(SemverBuiltins::isIdentifier)
                && identifiers(withMetadata, 1).stream().allMatch(SemverBuiltins::isIdentifier);
        return valid ? new Version(release, preRelease) : null;
    }

    private static List<String> identifiers(String[] halves, int half) {
        return half >= halves.length || halves[half].isEmpty() ? List.of() : List.of(halves[half].split("\\.", -1));
    }

    private static boolean isIdentifier(String text) {
        return !text.isEmpty() && text.chars().allMatch(c -> c == '-' || Ascii.isLetterOrDigit(c));
    }
}
