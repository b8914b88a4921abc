package dev.plangate.rego.ir;

/** A plan cannot be loaded: it is malformed, or needs something that only an OPA server has. */
public final class InvalidPolicyException extends RuntimeException {
    InvalidPolicyException(String message) {
        super(message);
    }
}
