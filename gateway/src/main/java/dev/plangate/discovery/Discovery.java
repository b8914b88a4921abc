package dev.plangate.discovery;

import dev.plangate.advice.Scout;
import dev.plangate.advice.Triager;
import dev.plangate.card.Search;
import dev.plangate.config.DiscoverySettings;
import dev.plangate.discovery.Progress.Stage;
import dev.plangate.document.SafeText;
import dev.plangate.io.Futures;
import dev.plangate.io.Workers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One search, from words to a tool. The command and a plan's {@code need} both take this path.
 *
 * <pre>
 * gather listings > rank > curate and review the entries > [triage] > fetch and open, in parallel > review
 *     > match tools > least privilege > [screen] > [probe]
 * </pre>
 */
public final class Discovery implements AutoCloseable {
    private static final int MOST_OPEN = 16;

    /** How many entries of allowed publishers are reviewed, however many of them are refused. */
    private static final int MOST_REVIEWED = 1_000;

    private static final int MOST_REFUSALS_SHOWN = 10;

    private record Eligible(Listing listing, Launch launch, Inspection inspection) {}

    private final Outside outside;
    private final Sources sources;
    private final Packages packages;
    private final Opener opener;
    private final Workers contacts = new Workers("first-contact", MOST_OPEN, 256);
    private volatile @Nullable TextIndex<Listing> index;

    public Discovery(Outside outside) {
        this.outside = outside;
        this.sources = new Sources(outside.network(), outside.clock());
        this.packages = new Packages(outside);
        this.opener = new Opener(outside, packages);
    }

    /** Blocks until {@code discovery.deadline} at most, and then for the probe if one is wanted. */
    public Outcome search(Need need, Consumer<Progress> progress) {
        DiscoverySettings settings = need.settings();
        Deadline deadline = Deadline.after(settings.deadline());
        progress.accept(new Progress(Stage.SEARCHING, "Searching for servers."));
        CompletableFuture<List<String>> suggested =
                Futures.attempt(() -> need.advisers().scout().terms(new Scout.Capability(need.words())));
        Deadline forLists = deadline.share(3);
        Sources.Gathered gathered = sources.gather(settings, forLists);
        Query query = new Query(need.words(), forLists.awaitAdvice(suggested).orElse(List.of()));
        List<Listing> ranked = rank(gathered.listings(), query);

        List<Candidate> refused = new ArrayList<>();
        List<Eligible> shortlist = shortlist(ranked, settings, refused);
        List<Eligible> chosen = triage(shortlist, need, query, deadline.share(3), refused);

        List<Eligible> first = chosen.stream().limit(settings.candidates()).toList();
        progress.accept(new Progress(
                Stage.OPENING, "Servers that match: " + ranked.size() + ". Opening " + first.size() + "."));
        List<Candidate> opened = open(first, need, deadline);

        progress.accept(new Progress(Stage.SCREENING, "Screening their tools."));
        Fitting fitting = new Fitting(need, query, outside.environment());
        Optional<Fit> fit = fitting.best(opened, deadline);

        // Many listed servers are dead or locked. Each gives its place to another, once.
        List<Eligible> reserves = chosen.stream()
                .skip(first.size())
                .limit(countUnreviewed(opened))
                .toList();
        if (fit.isEmpty() && !reserves.isEmpty() && !deadline.isOver()) {
            progress.accept(new Progress(Stage.OPENING, "Opening " + reserves.size() + " more."));
            List<Candidate> more = open(reserves, need, deadline);
            opened.addAll(more);
            fit = fitting.best(more, deadline);
        }
        List<Candidate> candidates = new ArrayList<>(refused);
        for (Candidate candidate : opened) {
            boolean best = fit.filter(one -> one.candidate().listing().equals(candidate.listing()))
                    .isPresent();
            candidates.add(best ? candidate : fitting.explained(candidate));
        }
        candidates.sort(Comparator.comparing(candidate -> ranked.indexOf(candidate.listing())));
        Outcome outcome = new Outcome(settings, gathered, ranked.size(), candidates, fit.orElse(null));
        progress.accept(new Progress(outcome.found() ? Stage.FOUND : Stage.NOT_FOUND, outcome.summary()));
        return outcome;
    }

    Packages packages() {
        return packages;
    }

    @Override
    public void close() {
        contacts.close();
        sources.close();
    }

    private static long countUnreviewed(List<Candidate> opened) {
        return opened.stream()
                .filter(each -> each.state() != Search.State.REVIEWED)
                .count();
    }

    private List<Listing> rank(List<Listing> listings, Query query) {
        TextIndex<Listing> known = index;
        if (known == null || !known.isOf(listings)) {
            known = new TextIndex<>(listings, Listing::heading, each -> each.description() + " " + owner(each));
            index = known;
        }
        return known.search(query.terms()).stream()
                .filter(hit -> query.concerns(hit.terms()))
                .map(TextIndex.Hit::item)
                .sorted(Comparator.comparing(Listing::status))
                .toList();
    }

    /** Every account on GitHub publishes under io.github, which says nothing of a server. */
    private static String owner(Listing listing) {
        return listing.publisher().replaceFirst("^io\\.github\\.", "");
    }

    /** What admins refuse takes no place on it. */
    private static List<Eligible> shortlist(List<Listing> ranked, DiscoverySettings settings, List<Candidate> refused) {
        List<Eligible> eligible = new ArrayList<>();
        int reviewed = 0;
        for (Listing listing : ranked) {
            if (eligible.size() == 2 * settings.candidates() || reviewed == MOST_REVIEWED) {
                break;
            }
            if (settings.refusal(listing.name(), null, null) == null) {
                reviewed++;
            }
            try {
                eligible.add(new Eligible(listing, Launch.of(listing, settings), new Inspection(listing)));
            } catch (RuntimeException e) {
                if (refused.size() < MOST_REFUSALS_SHOWN) {
                    refused.add(Candidate.stopped(listing, Setback.of("Its entry could not be read", e)));
                }
            }
        }
        return eligible;
    }

    /** Those that the triager drops are added to {@code refused}. */
    private static List<Eligible> triage(
            List<Eligible> shortlist, Need need, Query query, Deadline deadline, List<Candidate> refused) {
        if (shortlist.isEmpty()) {
            return shortlist;
        }
        Triager.Shortlist asked = new Triager.Shortlist(
                query.words(),
                shortlist.stream()
                        .map(Eligible::listing)
                        .map(listing -> new Triager.Listing(listing.name(), SafeText.excerpt(listing.description())))
                        .toList());
        Optional<List<Integer>> answer = deadline.awaitAdvice(
                Futures.attempt(() -> need.advisers().triager().choose(asked)));
        List<Integer> kept = answer.orElse(List.of()).stream()
                .filter(i -> i != null && i >= 0 && i < shortlist.size())
                .distinct()
                .toList();
        Setback dropped = Setback.notAllowed(
                answer.isPresent()
                        ? "The triage model left it out."
                        : "The triage model gave no usable answer in time. The audit log's model records say why.");
        IntStream.range(0, shortlist.size())
                .filter(i -> !kept.contains(i))
                .limit(MOST_REFUSALS_SHOWN)
                .forEach(i -> refused.add(Candidate.stopped(shortlist.get(i).listing(), dropped)));
        return kept.stream().map(shortlist::get).toList();
    }

    private List<Candidate> open(List<Eligible> chosen, Need need, Deadline whole) {
        // A hung candidate must leave time to screen the others.
        Deadline deadline = Deadline.after(whole.left().multipliedBy(4).dividedBy(5));
        List<CompletableFuture<Candidate>> opening = chosen.stream()
                .map(each -> contacts.run(
                                () -> opener.open(each.listing(), each.launch(), each.inspection(), need, deadline))
                        .exceptionally(failure ->
                                Candidate.stopped(each.listing(), Setback.of("It could not be opened", failure))))
                .toList();
        List<Candidate> opened = new ArrayList<>();
        for (int i = 0; i < chosen.size(); i++) {
            opened.add(deadline.await(opening.get(i))
                    .orElse(Candidate.stopped(chosen.get(i).listing(), Setback.late())));
        }
        return opened;
    }
}
