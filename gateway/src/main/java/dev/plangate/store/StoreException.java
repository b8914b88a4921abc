package dev.plangate.store;

import dev.plangate.decision.Reason;
import dev.plangate.decision.ReasonCode;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** The store could not be opened, or did not do what was asked. The message is for an operator. */
public class StoreException extends RuntimeException {
    public StoreException(String message) {
        this(message, null);
    }

    public StoreException(String message, @Nullable Throwable cause) {
        super(message, cause, false, false);
    }

    /** What to tell an agent whose call was refused because a store's future failed. */
    public static Reason reasonFor(Throwable failure) {
        Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
        return cause instanceof StoreOverloadedException overloaded
                ? ReasonCode.LIMIT_EXCEEDED.because(
                        "The call was not made: " + overloaded.getMessage() + ". Try again shortly.")
                : ReasonCode.STORE_UNAVAILABLE.because("The call was not made, because the gateway could not record it."
                        + " Try again shortly; if this lasts, ask the gateway's operator to check its store.");
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
