package dev.plangate.bench;

import dev.plangate.document.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import tools.jackson.databind.node.ObjectNode;

/** The figures of a run that passed its checks. Differences and ratios are taken within each round. */
record Report(ObjectNode machine, ObjectNode gateway, Results results) {
    static final int MOST_TIMES_NGINX = 4;
    static final int MOST_ADDED_P99_MICROS = 2_000;

    private static final double TOLERABLE_DISTURBANCE = 0.1;

    Outcome outcome() {
        return new Outcome(toJson(), new Table(this).lines(), goals());
    }

    List<String> targets() {
        return List.copyOf(results.rounds().keySet());
    }

    double halfLoad() {
        return median(Figure.CALLS_PER_SECOND, Target.PLANGATE) / 2;
    }

    double median(Figure figure, String target) {
        return figure(figure, target).orElseThrow().median();
    }

    int roundCount() {
        return results.rounds().get(Target.DIRECT).size();
    }

    Optional<Spread> figure(Figure figure, String target) {
        return figure.isKnownFor(target) ? spread(round -> value(figure, target, round)) : Optional.empty();
    }

    /** Empty without nginx, and when noise took nginx's figure to zero or below in some round. */
    Optional<Spread> timesNginx(Figure figure) {
        if (!results.rounds().containsKey(Target.NGINX)
                || !figure.isCompared()
                || figure(figure, Target.NGINX).filter(nginx -> nginx.min() > 0).isEmpty()) {
            return Optional.empty();
        }
        return spread(round -> value(figure, Target.PLANGATE, round) / value(figure, Target.NGINX, round));
    }

    List<Goal> goals() {
        List<Goal> goals = new ArrayList<>();
        for (Figure figure : List.of(Figure.CPU_US_PER_CALL, Figure.ADDED_P50_US)) {
            if (targets().contains(Target.NGINX)) {
                // A round in which nginx seemed to add nothing must not pass for a good one.
                double times = spread(round -> value(figure, Target.PLANGATE, round)
                                / Math.max(value(figure, Target.NGINX, round), 1e-3))
                        .orElseThrow()
                        .median();
                goals.add(new Goal(figure.title().replace("µs", "times nginx's"), times, MOST_TIMES_NGINX));
            }
        }
        Figure tail = Figure.ADDED_P99_AT_HALF_LOAD_US;
        goals.add(new Goal(tail.title(), median(tail, Target.PLANGATE), MOST_ADDED_P99_MICROS));
        return goals;
    }

    /** In the figure's own unit, for one that has a limit. Empty when it takes nginx to tell. */
    OptionalDouble limit(Figure figure) {
        if (figure == Figure.ADDED_P99_AT_HALF_LOAD_US) {
            return OptionalDouble.of(MOST_ADDED_P99_MICROS);
        }
        return targets().contains(Target.NGINX)
                ? OptionalDouble.of(MOST_TIMES_NGINX * median(figure, Target.NGINX))
                : OptionalDouble.empty();
    }

    /** Reasons not to publish the figures. */
    List<String> warnings() {
        List<String> warnings = new ArrayList<>();
        if (!results.settled()) {
            warnings.add("The JIT was not seen to settle.");
        }
        if (!machine.required("pinned").booleanValue()) {
            warnings.add("Nothing was pinned: that takes taskset and two cores.");
        }
        double disturbance = results.rounds().values().stream()
                .flatMap(List::stream)
                .mapToDouble(Results.Round::disturbance)
                .average()
                .orElseThrow();
        if (disturbance > TOLERABLE_DISTURBANCE) {
            warnings.add("Other work took " + Math.round(100 * disturbance) + "% of the proxies' core.");
        }
        if (machine.required("file_system").stringValue().equals("tmpfs")) {
            warnings.add("The store was in memory; set TMPDIR to a folder on a disk.");
        }
        return warnings;
    }

    ObjectNode toJson() {
        ObjectNode json = Json.object()
                .put("connections", Rounds.CONNECTIONS)
                .put("rounds", roundCount())
                .put("warm_up_s", results.warmUp().toSeconds())
                .put("too_slow", !goals().stream().allMatch(Goal::isMet));
        json.set("machine", machine);
        json.set("gateway", gateway);
        ObjectNode targets = json.putObject("targets");
        ObjectNode ratios = json.putObject("times_nginx");
        for (Figure figure : Figure.values()) {
            String key = figure.name().toLowerCase(Locale.ROOT);
            for (String target : results.rounds().keySet()) {
                figure(figure, target)
                        .ifPresent(spread -> targets.withObjectProperty(target).set(key, spread.toJson()));
            }
            timesNginx(figure).ifPresent(spread -> ratios.set(key, spread.toJson()));
        }
        return json.set("warnings", Json.array(warnings()));
    }

    private double value(Figure figure, String target, int round) {
        return figure.of(
                results.rounds().get(target).get(round),
                results.rounds().get(Target.DIRECT).get(round));
    }

    private Optional<Spread> spread(IntToDoubleFunction ofRound) {
        return Optional.of(Spread.of(IntStream.range(0, roundCount()).mapToDouble(ofRound)));
    }
}
