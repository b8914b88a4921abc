package dev.plangate.bench;

import dev.plangate.document.Json;
import java.util.Locale;
import java.util.stream.DoubleStream;
import tools.jackson.databind.node.ObjectNode;

/** A figure over several rounds. */
record Spread(double median, double min, double max) {
    static Spread of(DoubleStream rounds) {
        double[] sorted = rounds.sorted().toArray();
        int last = sorted.length - 1;
        return new Spread((sorted[last / 2] + sorted[(last + 1) / 2]) / 2, sorted[0], sorted[last]);
    }

    ObjectNode toJson() {
        return Json.object()
                .put("median", rounded(median))
                .put("min", rounded(min))
                .put("max", rounded(max));
    }

    String text(int decimals) {
        String number = "%,." + decimals + "f";
        return String.format(Locale.ROOT, number + " (" + number + " to " + number + ")", median, min, max);
    }

    static double rounded(double value) {
        return Math.round(100 * value) / 100.0;
    }
}
