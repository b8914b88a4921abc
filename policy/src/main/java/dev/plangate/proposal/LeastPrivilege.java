package dev.plangate.proposal;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.plangate.card.Sentence;
import dev.plangate.contract.Consequence;
import dev.plangate.contract.Role;
import dev.plangate.contract.Tool;
import dev.plangate.document.Json;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Writes the narrowest step that meets a need with one tool, which the proposer has never seen. */
public final class LeastPrivilege {
    private static final Set<String> CONTENT = Set.of("text", "message", "body", "content", "note", "comment");
    private static final Pattern URL = Pattern.compile("(https?://[^\\s\"']*[^\\s\"'.,;:)])");
    private static final Pattern PATH = Pattern.compile("(?:^|[\\s\"'])(/[^\\s\"']*[^\\s\"'.,;:)])");
    private static final Pattern ADDRESS = Pattern.compile("([\\w.+-]+@[\\w-]+(?:\\.[\\w-]+)+)");

    /** No tool takes the 12 of "issue #12" with its sign. */
    private static final Pattern HANDLE = Pattern.compile("(?:^|[\\s\"'])([#@][\\d-]*[\\pL_][\\pL\\pN_-]*)");

    public sealed interface Outcome {}

    /** {@code arguments} are the step's constraints, under the tool's own names */
    public record Fits(ObjectNode arguments, Consequence tier, List<String> scopes) implements Outcome {}

    /** {@code why} may hold the tool's text. */
    public record Unfit(Sentence why) implements Outcome {}

    private final Tool tool;
    private final SchemaView schema;
    private final ObjectNode arguments = Json.object();

    private LeastPrivilege(Tool tool) {
        this.tool = tool;
        this.schema = new SchemaView(tool);
    }

    /**
     * Blocks on the disk where the server is local.
     *
     * @param asked well-formed constraints, under names that the proposer guessed
     */
    public static Outcome of(String need, JsonNode asked, PinnedTool pinned, Situation situation) {
        LeastPrivilege least = new LeastPrivilege(pinned.tool());
        String homeless = least.place(asked);
        // Leaving a constraint out would allow more than was asked for.
        if (homeless != null) {
            return new Unfit(Sentence.of("It has no argument for the step's ")
                    .name(homeless)
                    .words("."));
        }
        least.takeTargetsFrom(need);
        least.openWhatIsRequired();
        Feasibility left = Feasibility.of(
                new ProposedStep(1, "need", null, need, List.of(pinned), null, least.arguments, false, null, List.of()),
                situation);
        if (left.reaches().isEmpty()) {
            return new Unfit(left.causes().get(0));
        }
        Reach reach = left.reaches().get(0);
        return new Fits(
                least.arguments,
                reach.gravest(),
                reach.tiers().stream()
                        .flatMap(tier -> pinned.tool().contract().scopesAt(tier).stream())
                        .distinct()
                        .toList());
    }

    /** By name, and otherwise where one argument alone could be meant. Gives a name that has no place. */
    private @Nullable String place(JsonNode asked) {
        Map<String, JsonNode> rest = new LinkedHashMap<>();
        asked.forEachEntry((name, constraint) -> {
            String same = only(free(own -> plain(own).equals(plain(name))));
            if (same == null) {
                rest.put(name, constraint);
            } else {
                arguments.set(same, constraint);
            }
        });
        for (boolean content : List.of(true, false)) {
            String name = only(rest.keySet().stream()
                    .filter(each -> CONTENT.contains(plain(each)) == content)
                    .toList());
            String own = only(
                    free(each -> content ? roleOf(each) == Role.PAYLOAD : isTarget(each) && schema.requires(each)));
            if (name != null && own != null) {
                arguments.set(own, rest.remove(name));
            }
        }
        return rest.keySet().stream().findFirst().orElse(null);
    }

    private void takeTargetsFrom(String need) {
        fix(need, URL, role -> role == Role.URL);
        fix(need, PATH, Role::isPath);
        fix(need, ADDRESS, role -> role == Role.RECIPIENT);
        fix(need, HANDLE, role -> role == Role.RECIPIENT || role == Role.RESOURCE);
    }

    private void fix(String need, Pattern kind, Predicate<Role> takesIt) {
        Set<String> values = new LinkedHashSet<>();
        for (Matcher found = kind.matcher(need); found.find(); ) {
            values.add(found.group(1));
        }
        List<String> takers = free(name -> {
            Role role = roleOf(name);
            return role != null && takesIt.test(role);
        });
        String own = only(
                takers.size() > 1 ? takers.stream().filter(schema::requires).toList() : takers);
        if (own == null || values.isEmpty()) {
            return;
        }
        ObjectNode constraint = arguments.putObject(own);
        if (values.size() == 1) {
            constraint.put("equals", values.iterator().next());
        } else {
            constraint.set("one_of", Json.array(values));
        }
        // The link in "post this link to a channel" is not meant for an icon_url, which naming would make compulsory.
        if (!schema.requires(own) && schema.required().stream().anyMatch(this::isTarget)) {
            constraint.put("optional", true);
        }
    }

    /** The limits then narrow these. An optional target stays unnamed, and so cannot be sent. */
    private void openWhatIsRequired() {
        tool.contract().roles().forEach((path, role) -> {
            String name = path.toString();
            boolean used = schema.requires(name) || !schema.defaultOf(name).isMissingNode();
            if (ArgumentNames.mustBeNamed(role) && used && !isNamed(name)) {
                arguments.set(name, Constraints.any());
            }
        });
        if (tool.contract().consequence().isMutating()) {
            schema.requiredLeaves().stream()
                    .filter(name -> roleOf(name) != Role.PAYLOAD && !isNamed(name))
                    .forEachOrdered(name -> arguments.set(name, Constraints.any()));
        }
    }

    private List<String> free(Predicate<String> wanted) {
        Set<String> names = new LinkedHashSet<>(schema.names());
        tool.contract().roles().keySet().forEach(path -> names.add(path.toString()));
        List<String> free = new ArrayList<>(names);
        free.removeIf(name -> isNamed(name) || !wanted.test(name));
        return free;
    }

    private boolean isNamed(String name) {
        return arguments.propertyNames().stream().anyMatch(named -> ArgumentNames.overlap(named, name));
    }

    private boolean isTarget(String name) {
        Role role = roleOf(name);
        return role != null && role.isTarget();
    }

    private @Nullable Role roleOf(String name) {
        return ArgumentNames.roleOf(tool, name);
    }

    private static @Nullable String only(List<String> names) {
        return names.size() == 1 ? names.get(0) : null;
    }

    private static String plain(String name) {
        return name.toLowerCase(Locale.ROOT).replace("_", "").replace("-", "");
    }
}
