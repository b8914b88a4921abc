package dev.plangate.demo;

/** Something did not go as it should. The message says what, as a clause. */
public final class DemoFailure extends Exception {
    DemoFailure(String message) {
        super(message, null, false, false);
    }

    static void unless(boolean holds, String message) throws DemoFailure {
        if (!holds) {
            throw new DemoFailure(message);
        }
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
