package dev.plangate.proposal;

import dev.plangate.contract.Tool;
import dev.plangate.document.Json;
import dev.plangate.facts.Call;
import dev.plangate.facts.Facts;
import dev.plangate.facts.PathReader;
import dev.plangate.facts.PathReading;
import dev.plangate.facts.ProtectedTargets;
import dev.plangate.facts.UnreadableException;
import dev.plangate.facts.UrlReading;
import dev.plangate.grant.Allowance;
import dev.plangate.grant.Denials;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** One tool under one grant: all that a step's constraints are held against. For one thread. */
final class Ground {
    private final PinnedTool pinned;
    private final @Nullable Allowance grant;
    private final Denials denials;
    private final ProtectedTargets protectedTargets;
    private final SchemaView schema;
    private final Map<String, List<String>> spellings = new HashMap<>();

    /** {@code grant} is null where the policy is only observed, so that no grant binds. */
    Ground(PinnedTool pinned, @Nullable Allowance grant, Denials denials, ProtectedTargets protectedTargets) {
        this.pinned = pinned;
        this.grant = grant;
        this.denials = denials;
        this.protectedTargets = protectedTargets;
        this.schema = new SchemaView(pinned.tool());
    }

    PinnedTool pinned() {
        return pinned;
    }

    Tool tool() {
        return pinned.tool();
    }

    @Nullable
    Allowance grant() {
        return grant;
    }

    Denials denials() {
        return denials;
    }

    SchemaView schema() {
        return schema;
    }

    JsonNode grantedArguments() {
        return grant == null ? Json.object() : grant.arguments().toJson();
    }

    boolean isProtected(Facts facts) {
        return !protectedTargets.refusals(facts).isEmpty();
    }

    boolean isListener(UrlReading place) {
        return protectedTargets.isListener(place);
    }

    /** None for text that is no path. */
    List<String> spellings(String path) {
        return spellings.computeIfAbsent(path, unused -> {
            try {
                return PathReader.spellings(path, pinned.paths());
            } catch (UnreadableException e) {
                return List.of();
            }
        });
    }

    /** Where a server might take the path to lead. None for text that is no path. */
    List<String> placesOf(String path) {
        try {
            return PathReader.read(path, pinned.paths()).stream()
                    .map(PathReading::path)
                    .distinct()
                    .toList();
        } catch (UnreadableException e) {
            return List.of();
        }
    }

    /** A call that sends only this value. */
    Call trial(String name, JsonNode value) {
        return Call.of(tool(), ArgumentNames.holding(name, value), pinned.paths());
    }
}
