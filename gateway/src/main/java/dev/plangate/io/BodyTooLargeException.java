package dev.plangate.io;

/** A body has outgrown its limit. */
public final class BodyTooLargeException extends RuntimeException {
    private final int limit;

    BodyTooLargeException(int limit) {
        super("the body is larger than " + limit + " bytes", null, false, false);
        this.limit = limit;
    }

    public int limit() {
        return limit;
    }
}
