package dev.plangate.document;

/** A regular expression is not compiled. The message is a clause with the cause, and is safe to show. */
public final class RefusedPatternException extends IllegalArgumentException {
    private final boolean invalid;

    RefusedPatternException(String message, boolean invalid) {
        super(message);
        this.invalid = invalid;
    }

    /** True when it is not valid RE2 at all, and false when it only passes a limit. */
    public boolean isInvalid() {
        return invalid;
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
