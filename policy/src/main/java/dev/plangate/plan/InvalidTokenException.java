package dev.plangate.plan;

/** Why a token is void, as a clause that never quotes the token. */
final class InvalidTokenException extends Exception {
    InvalidTokenException(String cause) {
        super(cause, null, false, false);
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
