package dev.plangate.contract;

import dev.plangate.document.Field;
import dev.plangate.document.Json;
import dev.plangate.document.Resources;
import dev.plangate.document.Sha256;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The contracts of one well-known server, from {@code shipped/NAME.json}. Any server can offer tools of the same names,
 * so an entry holds only for a tool that takes no other arguments, and never takes away a check that inference finds.
 * It lowers a tier only for a tool whose description is, word for word, one that the entry lists.
 */
final class ShippedContracts {
    private static final List<String> NAMES = List.of(
            "filesystem",
            "memory",
            "everything",
            "fetch",
            "git",
            "time",
            "sequential-thinking",
            "github",
            "playwright");
    private static final int ENOUGH_TOOLS = 3;
    private static final int DIGEST_LENGTH = 32;
    private static final List<ShippedContracts> ALL =
            NAMES.stream().map(ShippedContracts::new).toList();

    private final String name;
    private final Map<String, Entry> entries = new HashMap<>();

    /** @param descriptions digests of those that released versions give the tool */
    private record Entry(Field source, Set<String> takes, List<String> descriptions) {
        static Entry read(Field entry) {
            Set<String> takes = new HashSet<>(entry.get("also_takes").texts());
            entry.get("arguments").entries().keySet().forEach(key -> takes.add(key.split("/", -1)[0]));
            takes.addAll(entry.get("actions").entries().keySet());
            return new Entry(entry, takes, entry.get("descriptions").texts());
        }

        boolean fits(ToolDefinition tool) {
            Collection<String> names = tool.inputSchema().path("properties").propertyNames();
            return takes.containsAll(names) && names.isEmpty() == takes.isEmpty();
        }

        boolean vouchesFor(ToolDefinition tool) {
            return !descriptions.isEmpty()
                    && descriptions.contains(
                            Sha256.hex(tool.json().path("description").stringValue(""))
                                    .substring(0, DIGEST_LENGTH));
        }
    }

    private ShippedContracts(String name) {
        this.name = name;
        JsonNode file = Json.parse(Resources.bytes(ShippedContracts.class, "shipped/" + name + ".json"));
        Field.root(file).entries().forEach((tool, entry) -> entries.put(tool, Entry.read(entry)));
    }

    /** The servers of whose tools these include three, or all, or one word for word. */
    static List<ShippedContracts> recognise(Collection<ToolDefinition> offered) {
        List<ShippedContracts> recognised = new ArrayList<>(1);
        for (ShippedContracts server : ALL) {
            int fitting = 0;
            for (ToolDefinition tool : offered) {
                Entry entry = server.entries.get(tool.name());
                if (entry != null && entry.fits(tool)) {
                    fitting += entry.vouchesFor(tool) ? ENOUGH_TOOLS : 1;
                }
            }
            if (fitting >= Math.min(ENOUGH_TOOLS, server.entries.size())) {
                recognised.add(server);
            }
        }
        return recognised;
    }

    String name() {
        return name;
    }

    boolean names(ToolDefinition tool) {
        return entries.containsKey(tool.name());
    }

    /** Null for a tool that is not the one described. */
    @Nullable
    Declaration of(ToolDefinition tool, Inference inference) {
        Entry entry = entries.get(tool.name());
        if (entry == null || !entry.fits(tool)) {
            return null;
        }
        Declaration shipped = Declaration.readKnownKeys(entry.source);
        Declaration inferred = inference.declaration();
        Map<ArgumentPath, Role> roles = rolesThatHold(shipped, inferred, tool);
        Tiers tiers = withOutputs(Objects.requireNonNull(shipped.tiers()), roles);
        Tiers guessed = Objects.requireNonNull(inferred.tiers());
        boolean vouched = entry.vouchesFor(tool) && !Inference.hintsAtChange(tool);
        if (!vouched && !tiers.isAtLeast(guessed)) {
            return null;
        }
        BlastRadius radius = Objects.requireNonNullElse(shipped.blastRadius(), BlastRadius.RECORD);
        return new Declaration(
                tiers,
                vouched || radius.compareTo(Objects.requireNonNull(inferred.blastRadius())) >= 0 ? radius : null,
                shipped.maxItems(),
                shipped.requiresHumanGate(),
                null,
                Objects.requireNonNullElse(shipped.output(), OutputTrust.UNTRUSTED),
                shipped.sensitive(),
                shipped.outbound(),
                roles,
                Set.of());
    }

    /** Without those of arguments that this version lacks, and those that would check less than inference does. */
    private static Map<ArgumentPath, Role> rolesThatHold(
            Declaration shipped, Declaration inferred, ToolDefinition tool) {
        JsonNode properties = tool.inputSchema().path("properties");
        Map<ArgumentPath, Role> roles = new LinkedHashMap<>(shipped.roles());
        roles.keySet().removeIf(argument -> !properties.has(argument.segments().get(0)));
        inferred.roles().forEach((argument, role) -> {
            if (role.isChecked()) {
                roles.entrySet()
                        .removeIf(own -> own.getKey().encloses(argument) && !checksAsMuch(own.getValue(), role));
            }
        });
        return roles;
    }

    /** A read that is given a file to save to writes. */
    private static Tiers withOutputs(Tiers shipped, Map<ArgumentPath, Role> roles) {
        Tiers tiers = shipped;
        for (Map.Entry<ArgumentPath, Role> role : roles.entrySet()) {
            if (role.getValue() == Role.WRITE_PATH && !shipped.gravest().isMutating()) {
                tiers = tiers.raisedBy(role.getKey(), Consequence.ACT);
            }
        }
        return tiers;
    }

    private static boolean checksAsMuch(Role shipped, Role inferred) {
        return shipped == inferred
                || (shipped == Role.WRITE_PATH && inferred == Role.READ_PATH)
                || (inferred == Role.RESOURCE && shipped.isTarget());
    }
}
