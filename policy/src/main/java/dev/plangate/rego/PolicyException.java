package dev.plangate.rego;

import org.jspecify.annotations.Nullable;

/** The policy gave no verdict, so the call must be refused. The message is safe to show. */
public final class PolicyException extends RuntimeException {
    public PolicyException(String message) {
        this(message, null);
    }

    public PolicyException(String message, @Nullable Throwable cause) {
        super(message, cause, false, false);
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
