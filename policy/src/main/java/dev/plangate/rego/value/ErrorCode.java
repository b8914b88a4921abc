package dev.plangate.rego.value;

/** Why an evaluation failed, under OPA's names. */
public enum ErrorCode {
    /** A rule, function or object key has two different values. */
    CONFLICT("eval_conflict_error"),
    /** A builtin was given an operand of the wrong type. */
    TYPE("eval_type_error"),
    /** A builtin could not do its work, as with a malformed pattern or a division by zero. */
    BUILTIN("eval_builtin_error"),
    /** A bound on steps, size or depth was reached. OPA uses this code for a deadline. */
    LIMIT("eval_cancel_error"),
    /** The plan did something that OPA's compiler never asks for. */
    INTERNAL("eval_internal_error");

    private final String opaName;

    ErrorCode(String opaName) {
        this.opaName = opaName;
    }

    public String opaName() {
        return opaName;
    }
}
