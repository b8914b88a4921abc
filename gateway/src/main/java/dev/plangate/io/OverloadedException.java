package dev.plangate.io;

/** A bounded queue or pool is full. The message states the limit. */
public final class OverloadedException extends RuntimeException {
    public OverloadedException(String message) {
        super(message, null, false, false);
    }
}
