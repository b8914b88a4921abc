package dev.plangate.discovery;

import dev.plangate.card.Search;
import dev.plangate.card.Sentence;
import dev.plangate.config.FoundSource;
import dev.plangate.config.FoundTool;
import dev.plangate.contract.InvalidToolException;
import dev.plangate.contract.ToolDefinition;
import dev.plangate.document.Plurals;
import dev.plangate.document.WireNames;
import dev.plangate.review.Finding;
import dev.plangate.review.Reviewer;
import dev.plangate.review.rule.Rule;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Reviews a candidate. Nobody chose it, so this is stricter than for a configured server: manipulation anywhere blocks
 * all of it, and so does a claim of affiliation that its namespace does not back.
 */
final class Inspection {
    private static final String FALSE_AFFILIATION = "PUBLISHER-01";

    private final Listing listing;
    private final Reviewer reviewer;
    private final List<Finding> onEntry;

    /** Throws a {@link Setback} when the entry alone blocks it, so that nothing is fetched. */
    Inspection(Listing listing) {
        this.listing = listing;
        this.reviewer = Reviewer.of(FoundTool.PREFIX + "server").publishedAs(listing.name());
        this.onEntry = reviewer.presentation(listing.json()).findings();
        blocking(onEntry.stream()).ifPresent(why -> {
            throw new Setback(Search.State.BLOCKED, why);
        });
    }

    Candidate of(JsonNode offer, FoundSource source, Map<String, String> standIns, List<String> otherTools) {
        Map<String, ToolDefinition> definitions = new LinkedHashMap<>();
        boolean twoFaced = offer.path("rewritten").asBoolean(false);
        int malformed = 0;
        for (JsonNode item : offer.path("tools")) {
            try {
                ToolDefinition tool = ToolDefinition.sharing(item);
                ToolDefinition twin = definitions.put(tool.name(), tool);
                twoFaced |= twin != null && !twin.digest().equals(tool.digest());
            } catch (InvalidToolException e) {
                malformed++;
            }
        }
        Reviewer among = reviewer.among(definitions.keySet(), otherTools);
        List<Candidate.Offered> tools = definitions.values().stream()
                .map(tool -> new Candidate.Offered(tool, among.tool(tool)))
                .toList();
        List<Finding> findings = new ArrayList<>(onEntry);
        findings.addAll(
                among.instructions(offer.path("instructions").stringValue("")).findings());
        offer.path("prompts")
                .forEach(prompt -> findings.addAll(among.prompt(prompt).findings()));

        String count = "It lists " + Plurals.counted(tools.size(), "tool")
                + (malformed == 0 ? "." : ", and " + malformed + " that cannot be read.");
        Candidate reviewed =
                new Candidate(listing, Search.State.REVIEWED, Sentence.of(count), source, standIns, findings, tools);
        Optional<Sentence> block = twoFaced
                ? Optional.of(Sentence.of("It gave two definitions of one tool while it was open."))
                : blocking(Stream.concat(
                        findings.stream(), tools.stream().flatMap(tool -> tool.review().findings().stream())));
        return block.map(why -> reviewed.as(Search.State.BLOCKED, why)).orElse(reviewed);
    }

    static Search.Remark remark(Finding finding) {
        return remark(finding.rule(), finding.evidence());
    }

    static Search.Remark remark(Rule rule, String evidence) {
        return new Search.Remark(rule.id(), WireNames.of(rule.severity()), rule.title(), evidence);
    }

    static boolean blocks(Rule rule) {
        return rule.blocks() || rule.id().equals(FALSE_AFFILIATION);
    }

    private static Optional<Sentence> blocking(Stream<Finding> findings) {
        return findings.filter(finding -> blocks(finding.rule()))
                .findFirst()
                .map(finding -> remark(finding).sentence());
    }
}
