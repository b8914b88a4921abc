package dev.plangate.rego.ir;

import dev.plangate.rego.value.ErrorCode;

/** An evaluation failed. It has no result, and must never be taken for an undefined one. */
public final class EvaluationException extends RuntimeException {
    private final ErrorCode code;
    private final String location;

    EvaluationException(ErrorCode code, String location, String detail) {
        super(location + ": " + code.opaName() + ": " + detail);
        this.code = code;
        this.location = location;
    }

    public ErrorCode code() {
        return code;
    }

    /** As {@code file:row:column}. */
    public String location() {
        return location;
    }
}
