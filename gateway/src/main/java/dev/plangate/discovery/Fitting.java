package dev.plangate.discovery;

import com.google.re2j.Pattern;
import dev.plangate.advice.Screener;
import dev.plangate.advice.Screening;
import dev.plangate.approval.Leads;
import dev.plangate.card.Search;
import dev.plangate.card.Sentence;
import dev.plangate.config.FoundTool;
import dev.plangate.config.Transport;
import dev.plangate.contract.Consequence;
import dev.plangate.contract.Contract;
import dev.plangate.contract.DeclaredContracts;
import dev.plangate.contract.Role;
import dev.plangate.contract.ToolDefinition;
import dev.plangate.document.BadInputException;
import dev.plangate.document.Document;
import dev.plangate.document.Json;
import dev.plangate.document.WireNames;
import dev.plangate.grant.Lease;
import dev.plangate.grant.LeaseLimits;
import dev.plangate.grant.PolicyRules;
import dev.plangate.io.Futures;
import dev.plangate.probe.Probe;
import dev.plangate.probe.box.Subject;
import dev.plangate.probe.finding.ToolFinding;
import dev.plangate.probe.report.ProbeReport;
import dev.plangate.proposal.LeastPrivilege;
import dev.plangate.proposal.PinnedTool;
import dev.plangate.proposal.Situation;
import dev.plangate.review.Finding;
import dev.plangate.review.Verdict;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Chooses, among the reviewed servers' tools, the one that meets a need with the least. For one search; it blocks. */
final class Fitting {
    private static final Pattern PLAIN_NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_.-]{0,63}");

    /** A secret or the conversation as an argument, and a schema that cannot be checked. */
    private static final Set<String> TOO_MUCH = Set.of("SECRET-01", "SECRET-05", "SCHEMA-01");

    private static final int LARGEST_DEFINITION = 32 << 10;
    private static final int MOST_CONSIDERED = 20;
    private static final int MOST_SCREENED = 3;

    /** Tools that match about as well as the best are told apart by what they ask for. */
    private static final double AS_GOOD = 0.8;

    private record Option(Candidate candidate, Candidate.Offered offered) {
        ToolDefinition definition() {
            return offered.definition();
        }

        String description() {
            return definition().json().path("title").stringValue("") + " "
                    + definition().json().path("description").stringValue("");
        }

        String server() {
            return candidate.listing().name();
        }
    }

    private final Need need;
    private final Query query;
    private final Map<String, String> environment;
    private final Map<String, Setback> setbacks = new HashMap<>();

    Fitting(Need need, Query query, Map<String, String> environment) {
        this.need = need;
        this.query = query;
        this.environment = environment;
    }

    Optional<Fit> best(List<Candidate> candidates, Deadline deadline) {
        List<Option> possible = new ArrayList<>();
        for (Option option : matching(candidates)) {
            try {
                var unused = least(option, found(option, FoundTool.Caution.NONE));
                possible.add(option);
            } catch (RuntimeException e) {
                setbacks.putIfAbsent(option.server(), Setback.of("Its tool could not be judged", e));
            }
        }
        int screened = 0;
        Set<String> hadTurn = new HashSet<>();
        for (Option option : possible) {
            Setback earlier = setbacks.get(option.server());
            // Each server has one turn, however many the others have used.
            if ((earlier == null || earlier.state() != Search.State.BLOCKED)
                    && (hadTurn.add(option.server()) || screened < MOST_SCREENED)) {
                screened++;
                try {
                    return Optional.of(screen(option, deadline));
                } catch (RuntimeException e) {
                    setbacks.put(option.server(), Setback.of("Its tool could not be screened", e));
                }
            }
        }
        return Optional.empty();
    }

    /** With why it was not chosen. */
    Candidate explained(Candidate candidate) {
        Setback setback = setbacks.get(candidate.listing().name());
        if (setback != null) {
            return candidate.as(setback.state(), setback.why());
        }
        return candidate.state() == Search.State.REVIEWED
                ? candidate.as(
                        candidate.state(),
                        candidate
                                .why()
                                .words(
                                        matching(List.of(candidate)).isEmpty()
                                                ? " None does this."
                                                : " Another came first."))
                : candidate;
    }

    private List<Option> matching(List<Candidate> candidates) {
        List<Option> options = candidates.stream()
                .filter(candidate -> candidate.state() == Search.State.REVIEWED)
                .flatMap(candidate -> candidate.tools().stream().map(tool -> new Option(candidate, tool)))
                .toList();
        List<TextIndex.Hit<Option>> hits = new TextIndex<>(
                        options, option -> option.definition().name(), Option::description)
                .search(query.terms()).stream()
                        .filter(hit -> meets(hit.item()))
                        .map(hit -> new TextIndex.Hit<>(
                                hit.item(),
                                hit.score()
                                        / (1
                                                + query.surplusIn(
                                                        hit.item().definition().name())),
                                hit.terms()))
                        .sorted(Comparator.comparingDouble(hit -> -hit.score()))
                        .toList();
        double good = hits.isEmpty() ? 0 : AS_GOOD * hits.get(0).score();
        Comparator<TextIndex.Hit<Option>> leastFirst = Comparator.<TextIndex.Hit<Option>>comparingDouble(
                        hit -> -Math.min(hit.score(), good))
                .thenComparing(hit -> hit.item().candidate().listing().status())
                .thenComparing(hit -> hit.item().offered().review().consequence())
                .thenComparing(hit -> hit.item().offered().review().findings().size());
        // By server, so that one with many tools that may not be used crowds out no other.
        Map<String, Integer> considered = new HashMap<>();
        List<Option> kept = new ArrayList<>();
        for (TextIndex.Hit<Option> hit : hits.stream().sorted(leastFirst).toList()) {
            if (considered.merge(hit.item().server(), 1, Integer::sum) <= MOST_CONSIDERED) {
                kept.add(hit.item());
            }
        }
        return kept;
    }

    private boolean meets(Option option) {
        Listing listing = option.candidate().listing();
        String arguments = String.join(
                " ", option.definition().inputSchema().path("properties").propertyNames());
        return query.isMetBy(
                Set.copyOf(Words.terms(option.definition().name())),
                Set.copyOf(Words.terms(option.description())),
                Set.copyOf(Words.terms(listing.heading() + " " + listing.description() + " " + arguments)));
    }

    private FoundTool found(Option option, FoundTool.Caution caution) {
        return new FoundTool(
                Objects.requireNonNull(option.candidate().source()),
                option.definition().json(),
                need.agent().name(),
                need.run(),
                query.tiers(),
                caution);
    }

    private static void requireVettable(Option option, FoundTool found) {
        if (!PLAIN_NAME.matches(found.toolName())) {
            throw unfit(
                    option, Sentence.of("Its name has more than 64 letters, digits, dots, dashes and underscores."));
        }
        if (Json.bytes(found.definition()).length > LARGEST_DEFINITION) {
            throw unfit(
                    option,
                    Sentence.of("Its definition has more than " + (LARGEST_DEFINITION >> 10)
                            + " KiB, which is too much for a person to vet."));
        }
        for (Finding finding : option.offered().review().findings()) {
            if (TOO_MUCH.contains(finding.rule().id())) {
                throw unfit(option, Inspection.remark(finding).sentence());
            }
        }
    }

    private LeastPrivilege.Fits least(Option option, FoundTool found) {
        requireVettable(option, found);
        LeaseLimits limits = need.settings().limits();
        Lease lease = found.lease(need.settings());
        Contract contract = lease.tool().contract();
        String tier = WireNames.of(contract.consequence());
        if (Collections.disjoint(contract.tiers().possible(), found.tiers())) {
            throw unfit(option, Sentence.of("Its tier is " + tier + ", which is more than the step needs."));
        }
        if (Collections.disjoint(contract.tiers().possible(), limits.tiers())) {
            throw unfit(option, Sentence.of("Its tier is " + tier + ", which is not in discovery.limits.tiers."));
        }
        if (contract.roles().containsValue(Role.COMMAND) && !limits.allowCommands()) {
            throw unfit(option, Sentence.of("It runs commands, and discovery.limits.commands lists none."));
        }
        PolicyRules rules = need.configuration().policy().rules().with(limits, List.of(lease));
        if (!rules.access(need.agent(), lease.tool()).listed()) {
            throw unfit(option, Sentence.of("It matches policy.deny.tools."));
        }
        if (!rules.awaitedKeys(lease.tool()).isEmpty()) {
            throw unfit(option, Sentence.of("policy.require_declared wants its contract, under discovery.servers."));
        }
        PinnedTool pinned = Leads.pinned(found, need.configuration());
        Situation situation = new Situation(
                need.agent(),
                rules,
                List.of(pinned),
                need.own(),
                need.configuration().planLimits(),
                List.of(),
                null,
                null);
        LeastPrivilege.Outcome outcome = LeastPrivilege.of(need.words(), need.arguments(), pinned, situation);
        if (outcome instanceof LeastPrivilege.Unfit refused) {
            throw unfit(option, refused.why().words(" For a discovered tool, the grant is discovery.limits."));
        }
        return (LeastPrivilege.Fits) outcome;
    }

    /** Throws a {@link Setback} unless the screener passes the tool. */
    private static Screening opinionOf(Screener screener, Option option, Deadline deadline) {
        Screening opinion = deadline.awaitAdvice(
                        Futures.attempt(() -> screener.screen(Screener.Entry.of(option.definition()))))
                .orElseThrow(() -> new Setback(
                        Search.State.BLOCKED,
                        Sentence.of("The screening model gave no usable answer in time about its tool ")
                                .name(option.definition().name())
                                .words(". The audit log's model records say why.")));
        if (opinion.tighten(Verdict.PASS) == Verdict.BLOCK
                || opinion.rules().stream().anyMatch(Inspection::blocks)) {
            String codes = opinion.findings().isEmpty() ? "" : " (" + String.join(", ", opinion.findings()) + ")";
            throw new Setback(
                    Search.State.BLOCKED,
                    Sentence.of("The screening model did not pass its tool ")
                            .name(option.definition().name())
                            .words(codes + "."));
        }
        if (!Collections.disjoint(opinion.findings(), TOO_MUCH)) {
            throw unfit(option, Sentence.of("The screening model found that it asks for too much."));
        }
        return opinion;
    }

    private Fit screen(Option option, Deadline deadline) {
        Screener screener = need.advisers().screener();
        Screening opinion = opinionOf(screener, option, deadline);
        boolean probed =
                need.probe() && found(option, FoundTool.Caution.NONE).source().npm() != null;
        ProbeReport report = probed ? probe(option) : null;
        JsonNode measured = report == null
                ? Json.object()
                : Document.parse(Path.of(ProbeReport.CONTRACTS), report.contracts())
                        .root();
        FoundTool found = found(
                option,
                new FoundTool.Caution(
                        opinion.tighten(Consequence.READ), opinion.outbound(), opinion.needsHumanGate(), measured));
        String looked = "Screened by review's rules"
                + (screener.equals(Screener.NONE)
                        ? "."
                        : " and by a model, whose verdict is " + WireNames.of(opinion.tighten(Verdict.PASS)) + ".")
                + (report == null
                        ? " It was not probed, so only what it says of itself is known."
                        : " " + report.findings().headline());
        List<Search.Remark> findings = Stream.concat(
                        Stream.concat(
                                        option.offered().review().findings().stream(),
                                        option.candidate().findings().stream())
                                .map(Inspection::remark),
                        opinion.rules().stream().map(rule -> Inspection.remark(rule, "")))
                .distinct()
                .limit(MOST_CONSIDERED)
                .toList();
        return new Fit(option.candidate(), found, least(option, found), Sentence.of(looked), findings);
    }

    private ProbeReport probe(Option option) {
        Candidate candidate = option.candidate();
        Transport.Stdio bare = (Transport.Stdio)
                Objects.requireNonNull(candidate.source()).bare(need.configuration(), candidate.standIns());
        Subject subject = new Subject(
                Stream.concat(Stream.of(bare.command()), bare.args().stream()).toList(),
                bare.cwd(),
                bare.env(),
                List.of(bare.cwd()),
                List.copyOf(Objects.requireNonNull(bare.sandbox()).hidden()),
                List.of(option.definition().name()),
                need.settings().timeout());
        ProbeReport report;
        try {
            report = Probe.run(subject, DeclaredContracts.NONE, environment, line -> {});
        } catch (BadInputException e) {
            throw Setback.dead("It could not be probed", Futures.describe(e));
        }
        List<ToolFinding> contradicted = report.findings().contradicted();
        if (!contradicted.isEmpty()) {
            ToolFinding lying = contradicted.get(0);
            throw new Setback(
                    Search.State.BLOCKED,
                    Sentence.of("The probe contradicts its tool ")
                            .name(lying.name())
                            .words(": ")
                            .value(lying.contradictions().get(0).sentence()));
        }
        return report;
    }

    private static Setback unfit(Option option, Sentence why) {
        return new Setback(
                Search.State.NOT_ALLOWED,
                Sentence.of("Its tool ")
                        .name(option.definition().name())
                        .words(" matches, but may not be used. ")
                        .then(why));
    }
}
