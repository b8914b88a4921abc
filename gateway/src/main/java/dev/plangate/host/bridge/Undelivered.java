package dev.plangate.host.bridge;

/** A message provably did not get to run, so sending it again is safe. */
final class Undelivered extends Exception {
    private final boolean passing;

    /** @param passing whether waiting may help */
    Undelivered(String why, boolean passing) {
        super(why, null, false, false);
        this.passing = passing;
    }

    boolean isPassing() {
        return passing;
    }
}
