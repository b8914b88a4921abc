package dev.plangate.plan;

import dev.plangate.contract.Tool;
import dev.plangate.document.Field;
import dev.plangate.document.Sha256;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One kind of call that a plan allows.
 *
 * @param rule where it is written, such as {@code steps[0]}
 * @param allowsOtherArguments whether the step says {@code other_arguments: any}
 * @param maxCalls as written; when null, the tool's tier decides
 * @param within what policy left of the step when it was approved, so that a wider policy does not widen it
 * @param digests by tool, what the signer saw; the step lapses for a tool that has changed since
 */
public record Step(
        String id,
        String rule,
        @Nullable String title,
        String server,
        List<String> tools,
        ArgumentConstraints arguments,
        boolean allowsOtherArguments,
        @Nullable Integer maxCalls,
        List<String> after,
        List<Within> within,
        Map<String, Digests> digests) {

    static final List<String> KEYS = List.of(
            "id", "title", "server", "tool", "arguments", "other_arguments", "max_calls", "after", "within", "digests");

    /** SHA-256 digests in lower-case hex; one that is null is not compared. */
    public record Digests(
            @Nullable String definition,
            @Nullable String contract,
            @Nullable String server) {}

    private enum OtherArguments {
        ANY
    }

    static Step read(Field step) {
        step.allowOnly(KEYS);
        String id = Names.read(step.get("id"));
        String server = exactName(step.get("server"));
        List<String> tools =
                step.get("tool").list(Step::exactName).stream().distinct().toList();
        if (tools.isEmpty()) {
            throw step.get("tool").error("expected a tool's name, or a list of names");
        }
        return new Step(
                id,
                step.path(),
                step.get("title").orNull(Field::text),
                server,
                tools,
                ArgumentConstraints.read(step.get("arguments")),
                step.get("other_arguments").or(false, Step::readOtherArguments),
                step.get("max_calls").orNull(field -> (int) field.integer(1, Integer.MAX_VALUE)),
                step.get("after").texts().stream().distinct().toList(),
                step.get("within").list(entry -> Within.read(entry, tools)),
                digests(step.get("digests"), tools));
    }

    /** Reads an {@code other_arguments} that is present, which can only say yes. */
    public static boolean readOtherArguments(Field field) {
        return field.choice(OtherArguments.class) == OtherArguments.ANY;
    }

    /** A server whose digest is unknown is not the one that was signed for. */
    public boolean hasLapsedFor(Tool tool, @Nullable String serverDigest) {
        Digests signed = digests.get(tool.name());
        return signed != null
                && (differs(signed.definition, tool.definition().digest())
                        || differs(signed.contract, tool.contract().digest())
                        || differs(signed.server, serverDigest));
    }

    private static boolean differs(@Nullable String signed, @Nullable String current) {
        return signed != null && !signed.equals(current);
    }

    private static String exactName(Field field) {
        String name = Names.read(field);
        if (name.chars().anyMatch(c -> "*?[{".indexOf(c) >= 0)) {
            throw field.error("a signed plan cannot hold a glob; give each name in full");
        }
        return name;
    }

    private static Map<String, Digests> digests(Field field, List<String> tools) {
        Map<String, Digests> byTool = new HashMap<>();
        field.allowOnly(tools).entries().forEach((tool, entry) -> {
            entry.allowOnly("definition", "contract", "server");
            Digests digests = new Digests(
                    entry.get("definition").orNull(Step::digest),
                    entry.get("contract").orNull(Step::digest),
                    entry.get("server").orNull(Step::digest));
            if (digests.definition == null && digests.contract == null && digests.server == null) {
                throw entry.error("expected a digest under definition, contract or server");
            }
            byTool.put(tool, digests);
        });
        return Map.copyOf(byTool);
    }

    private static String digest(Field field) {
        String hex = field.text();
        if (!Sha256.isHex(hex)) {
            throw field.error("expected a SHA-256 digest of 64 hexadecimal digits");
        }
        return hex.toLowerCase(Locale.ROOT);
    }

    /** The step's own constraints, then those of its {@code within}. */
    Stream<ArgumentConstraints> constraints() {
        return Stream.concat(Stream.of(arguments), within.stream().map(Within::arguments));
    }

    /** Roughly what its compiled patterns take of the heap. */
    long patternBytes() {
        return constraints().mapToLong(ArgumentConstraints::patternBytes).sum();
    }
}
