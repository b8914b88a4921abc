package dev.plangate.contract;

import dev.plangate.document.WireNames;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Gives the tools of one server their contracts, from every source. */
public final class Contracts {
    private final String server;
    private final DeclaredContracts declared;
    private final List<ShippedContracts> recognised;

    private Contracts(String server, DeclaredContracts declared, List<ShippedContracts> recognised) {
        this.server = server;
        this.declared = declared;
        this.recognised = recognised;
    }

    /** A well-known server is recognised by {@code offered}, which is all that it lists. */
    public static Contracts forServer(String server, DeclaredContracts declared, Collection<ToolDefinition> offered) {
        return new Contracts(server, declared, ShippedContracts.recognise(offered));
    }

    /** For a tool seen on its own. Without a configuration, pass {@link DeclaredContracts#NONE}. */
    public static Contract of(String server, ToolDefinition definition, DeclaredContracts declared) {
        return forServer(server, declared, List.of(definition)).of(definition);
    }

    /** The tier that the tool's own metadata gives it, whether or not that counts. */
    public static @Nullable Consequence claimedTier(ToolDefinition definition) {
        return new Claims(definition).tier();
    }

    public Tool tool(ToolDefinition definition) {
        return Tool.of(server, definition, of(definition));
    }

    /** Adds the layers from the weakest to the strongest. */
    public Contract of(ToolDefinition definition) {
        List<String> notes = new ArrayList<>();
        Inference inference = new Inference(definition);
        Declaration known = inference.declaration();
        Layers layers = new Layers().add(Source.INFERRED, known);

        Declaration shipped = shipped(definition, inference, notes);
        known = shipped.over(known);
        Claims claims = new Claims(definition);
        Declaration raised =
                claims.beyond(Objects.requireNonNull(known.tiers()), Objects.requireNonNull(known.blastRadius()));
        layers.add(Source.METADATA, raised).add(Source.SHIPPED, shipped.without(raised));

        addMeasured(layers, definition, inference, notes);
        layers.add(Source.DECLARED, declared.of(definition.name()));

        notes.addAll(claims.notes());
        notes.addAll(inference.gaps());
        String doubt = inference.doubt();
        if (doubt != null && layers.sourceOfTier() == Source.INFERRED) {
            notes.add(0, doubt);
        }
        Consequence found = Objects.requireNonNull(raised.over(known).tiers()).gravest();
        if (doubt == null && found.isMutating() && declared.lowersByDefault(definition.name(), found)) {
            notes.add("It looks like a tool of the tier " + WireNames.of(found)
                    + ", but \"*\" declares a lower one. Give it an entry of its own.");
        }
        return layers.toContract(server, inference.parameters(), notes);
    }

    private void addMeasured(Layers layers, ToolDefinition definition, Inference inference, List<String> notes) {
        Measurement measured = declared.measurementOf(definition.name());
        if (measured != null && measured.digest().equals(definition.digest())) {
            Contract held = layers.toContract(server, inference.parameters(), List.of());
            layers.addMeasured(measured.beyond(held, notes), measured.evidence());
            notes.addAll(measured.overruledBy(declared.of(definition.name())));
        } else if (measured != null) {
            notes.add("It has changed since it was probed, so its measured contract has lapsed. Probe it again.");
        }
    }

    private Declaration shipped(ToolDefinition definition, Inference inference, List<String> notes) {
        for (ShippedContracts known : recognised) {
            Declaration shipped = known.of(definition, inference);
            if (shipped != null) {
                return shipped;
            }
            if (known.names(definition)) {
                notes.add("It takes or does more than the " + known.name()
                        + " server's tool of that name, so the shipped contract does not apply.");
            }
        }
        return Declaration.NOTHING;
    }
}
