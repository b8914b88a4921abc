package dev.plangate.protocol;

/** Bytes that are not one unambiguous JSON value within the limits. The message never quotes a value. */
public final class MalformedJsonException extends RuntimeException {
    private final ErrorCode code;

    MalformedJsonException(ErrorCode code, String problem) {
        super(problem, null, false, false);
        this.code = code;
    }

    public ErrorCode code() {
        return code;
    }
}
