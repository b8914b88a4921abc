package dev.plangate.contract;

/** A server's definition of one tool is malformed. Its other tools are unaffected. */
public final class InvalidToolException extends RuntimeException {
    InvalidToolException(String message) {
        super(message, null, false, false);
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
