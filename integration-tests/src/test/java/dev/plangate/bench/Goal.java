package dev.plangate.bench;

import java.util.Locale;

/** A figure and the most that it may be. */
record Goal(String what, double measured, double limit) {
    boolean isMet() {
        return measured <= limit;
    }

    String verdict() {
        return String.format(Locale.ROOT, "%s: %.2f, where the limit is %.2f.", what, measured, limit);
    }
}
