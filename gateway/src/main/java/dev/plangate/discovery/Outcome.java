package dev.plangate.discovery;

import dev.plangate.approval.Lead;
import dev.plangate.card.Search;
import dev.plangate.card.SearchText;
import dev.plangate.card.Sentence;
import dev.plangate.config.DiscoverySettings;
import dev.plangate.document.Json;
import dev.plangate.document.SafeText;
import dev.plangate.document.WireNames;
import dev.plangate.review.Finding;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** What one search came to. All but {@link #summary} holds unvetted text, and is for people. */
public final class Outcome {
    private final DiscoverySettings settings;
    private final Sources.Gathered sources;
    private final int matched;
    private final List<Candidate> candidates;
    private final @Nullable Fit fit;

    Outcome(
            DiscoverySettings settings,
            Sources.Gathered sources,
            int matched,
            List<Candidate> candidates,
            @Nullable Fit fit) {
        this.settings = settings;
        this.sources = sources;
        this.matched = matched;
        this.candidates = candidates;
        this.fit = fit;
    }

    public boolean found() {
        return fit != null;
    }

    /** What was tried, in counts. */
    String summary() {
        int registries = settings.registries().size();
        List<String> where = new ArrayList<>();
        if (settings.catalogue() != null) {
            where.add("the local catalogue");
        }
        if (registries > 0) {
            where.add(registries + (registries == 1 ? " registry" : " registries"));
        }
        String states = Arrays.stream(Search.State.values())
                .filter(state -> count(state) > 0)
                .map(state -> count(state) + " " + state.label())
                .collect(Collectors.joining(", "));
        return "Discovery searched " + String.join(" and ", where)
                + (sources.incomplete() == 0 ? "" : " (" + sources.incomplete() + " could not be read whole)")
                + ". Servers listed: " + sources.listings().size() + "; matching: " + matched
                + (candidates.isEmpty() ? "." : "; tried: " + candidates.size() + " (" + states + ").")
                + (fit == null ? " No tool that may be used does this." : "");
    }

    Lead lead() {
        List<Search.Tried> others = candidates.stream()
                .filter(candidate -> !isChosen(candidate))
                .map(Candidate::tried)
                .toList();
        return fit == null
                ? new Lead(new Search(null, others, sources.notes()), summary(), null, Json.object())
                : new Lead(
                        new Search(fit.shown(), others, sources.notes()),
                        summary(),
                        fit.tool(),
                        fit.least().arguments());
    }

    /** Safe for a terminal. */
    public List<String> lines() {
        List<String> lines = new ArrayList<>();
        candidates.forEach(
                candidate -> lines.add(SearchText.of(candidate.tried()).text()));
        sources.notes().forEach(note -> lines.add(note.text()));
        lines.add(summary());
        if (fit != null) {
            lines.addAll(List.of("", "Best fit"));
            SearchText.of(described(fit)).forEach(line -> lines.add("  " + line.text()));
            lines.add("  Least privilege: tier " + WireNames.of(fit.least().tier()) + ", arguments "
                    + SafeText.visible(Json.text(fit.least().arguments())));
            lines.addAll(List.of("", "Nothing was attached. A plan's need step puts it before an admin."));
        }
        return lines;
    }

    /** People script against this shape: add, never rename. */
    public ObjectNode toJson() {
        ObjectNode json = Json.object()
                .put("listed", sources.listings().size())
                .put("matched", matched)
                .set("notes", texts(sources.notes()));
        json.putArray("candidates")
                .addAll(candidates.stream().map(Outcome::toJson).toList());
        if (fit == null) {
            return json.putNull("best");
        }
        Search.Found found = described(fit);
        json.putObject("best")
                .put("name", found.name())
                .put("origin", found.origin())
                .put("digest", found.digest())
                .put("tool", found.tool())
                .put("consequence", WireNames.of(fit.least().tier()))
                .put("screening", found.screening().text())
                .set("scopes", Json.array(fit.least().scopes()))
                .set("arguments", fit.least().arguments())
                .set("findings", Json.MAPPER.valueToTree(found.findings()))
                .set("permissions", texts(found.permissions()));
        return json;
    }

    private Search.Found described(Fit chosen) {
        return Lead.described(chosen.shown(), chosen.tool(), settings);
    }

    private boolean isChosen(Candidate candidate) {
        return fit != null
                && fit.candidate().listing().name().equals(candidate.listing().name());
    }

    private static ObjectNode toJson(Candidate candidate) {
        Listing listing = candidate.listing();
        ObjectNode json = Json.object()
                .put("name", listing.name())
                .put("version", listing.version())
                .put("description", listing.description())
                .put("listed_in", listing.listedIn())
                .put("deprecated", listing.status() == Listing.Status.DEPRECATED)
                .put("state", WireNames.of(candidate.state()))
                .put("why", candidate.why().text())
                .set("findings", findings(candidate.findings()));
        ArrayNode tools = json.putArray("tools");
        candidate
                .tools()
                .forEach(tool -> tools.addObject()
                        .put("name", tool.definition().name())
                        .put("verdict", WireNames.of(tool.review().verdict()))
                        .put("consequence", WireNames.of(tool.review().consequence()))
                        .set("findings", findings(tool.review().findings())));
        return json;
    }

    private static ArrayNode findings(List<Finding> findings) {
        return Json.MAPPER.valueToTree(findings.stream().map(Inspection::remark).toList());
    }

    private static ArrayNode texts(List<Sentence> sentences) {
        return Json.array(sentences.stream().map(Sentence::text).toList());
    }

    private long count(Search.State state) {
        return candidates.stream().filter(each -> each.state() == state).count();
    }
}
