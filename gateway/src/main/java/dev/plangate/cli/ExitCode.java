package dev.plangate.cli;

/** What the process exits with. Scripts depend on these. */
final class ExitCode {
    static final int FINE = 0;

    /** Refused, or there are findings. */
    static final int REFUSED = 1;

    static final int BAD_INPUT = 2;

    private ExitCode() {}
}
