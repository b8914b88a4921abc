package dev.plangate.store;

/** The store works, but its queue is full. The message states the limit. */
public final class StoreOverloadedException extends StoreException {
    public StoreOverloadedException(String message) {
        super(message);
    }
}
