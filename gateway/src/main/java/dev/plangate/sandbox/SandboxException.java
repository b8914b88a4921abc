package dev.plangate.sandbox;

import java.io.IOException;

/** A box cannot be made. The message gives the cause and what to do. */
public final class SandboxException extends IOException {
    SandboxException(String message) {
        super(message);
    }
}
