package dev.plangate.console.page;

import dev.plangate.decision.Decision;
import dev.plangate.store.AuditSearch;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Decisions over time as stacked bars. Lengths are percentages, so that the chart fits any width and its text stays sharp. */
record DecisionChart(AuditSearch.Counts counts) {
    /** From the bottom, where heights are easiest to compare. */
    static final List<Decision> STACK = List.of(
            Decision.DENY, Decision.PENDING, Decision.APPROVE_ONCE, Decision.APPROVE_FOR_SESSION, Decision.ALLOW);

    private static final int LEAST_SLOTS = 30;

    /** So that one denial among a million calls still shows. */
    private static final double LEAST_HEIGHT = 1.5;

    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("d MMM, HH:mm", Locale.ENGLISH).withZone(ZoneOffset.UTC);

    record Piece(String x, String y, String width, String height, String tone, String title) {}

    static String label(Instant time) {
        return TIME.format(time);
    }

    static String number(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }

    long total(Decision decision) {
        return counts.buckets().stream()
                .mapToLong(bucket -> bucket.count(decision))
                .sum();
    }

    long total() {
        return counts.buckets().stream().mapToLong(AuditSearch.Bucket::total).sum();
    }

    /** The round, even number at the top of the scale. */
    long top() {
        long most = counts.buckets().stream()
                .mapToLong(AuditSearch.Bucket::total)
                .max()
                .orElse(0);
        long unit = 2;
        while (unit * 10 < most) {
            unit *= 10;
        }
        return Math.max(1, (most + unit - 1) / unit) * unit;
    }

    /** The time at this part of the axis, from 0 to 1. A short span is padded before its start. */
    Instant at(double part) {
        Instant end = counts.buckets().get(counts.buckets().size() - 1).start().plus(counts.step());
        return end.minus(counts.step().multipliedBy(Math.round(slots() * (1 - part))));
    }

    List<Piece> pieces() {
        List<Piece> pieces = new ArrayList<>();
        double slot = 100.0 / slots();
        long top = top();
        int index = slots() - counts.buckets().size();
        for (AuditSearch.Bucket bucket : counts.buckets()) {
            double y = 100;
            for (Decision decision : STACK) {
                long count = bucket.count(decision);
                if (count > 0) {
                    double height = Math.min(y, Math.max(LEAST_HEIGHT, 100.0 * count / top));
                    y -= height;
                    Look look = AuditRow.look(decision);
                    pieces.add(new Piece(
                            percent((index + .15) * slot),
                            percent(y),
                            percent(.7 * slot),
                            percent(height),
                            look.tone(),
                            label(bucket.start()) + " · " + look.label() + ": " + number(count)));
                }
            }
            index++;
        }
        return pieces;
    }

    /** Even, so that the middle of the axis falls between two bars. */
    private int slots() {
        return Math.max(LEAST_SLOTS, (counts.buckets().size() + 1) / 2 * 2);
    }

    private static String percent(double value) {
        return String.format(Locale.ROOT, "%.2f%%", value);
    }
}
