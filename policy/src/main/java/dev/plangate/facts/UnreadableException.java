package dev.plangate.facts;

/** A value cannot be read as its role. The message is a clause with the cause and the cure, and never the value. */
public final class UnreadableException extends IllegalArgumentException {
    UnreadableException(String message) {
        super(message);
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
