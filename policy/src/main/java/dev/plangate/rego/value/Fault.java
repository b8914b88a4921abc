package dev.plangate.rego.value;

/** A failure of an operation on values, before the evaluator has added the place in the policy. */
public final class Fault extends RuntimeException {
    private final ErrorCode code;
    private final String detail;

    public Fault(ErrorCode code, String detail) {
        super(detail, null, false, false);
        this.code = code;
        this.detail = detail;
    }

    public static Fault builtin(String detail) {
        return new Fault(ErrorCode.BUILTIN, detail);
    }

    public static Fault limit(String detail) {
        return new Fault(ErrorCode.LIMIT, detail);
    }

    public ErrorCode code() {
        return code;
    }

    public String detail() {
        return detail;
    }
}
