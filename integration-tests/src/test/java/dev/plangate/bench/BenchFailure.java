package dev.plangate.bench;

/** The run could not be made, or its figures cannot be trusted. */
final class BenchFailure extends RuntimeException {
    BenchFailure(String message) {
        super(message);
    }
}
