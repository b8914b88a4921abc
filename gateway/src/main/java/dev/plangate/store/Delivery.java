package dev.plangate.store;

/** Tells the store whether an admitted call's answer reached the host. Any thread may; the first word counts. */
@FunctionalInterface
public interface Delivery {
    /** For a call admitted without a repeat key. */
    Delivery UNTRACKED = fate -> {};

    enum Fate {
        /** The whole answer was written. This clears what an earlier, identical call left undelivered. */
        DELIVERED,
        /** The call may have run, and the host does not know how it ended. */
        UNDELIVERED,
        /** The call certainly never reached the server, so it neither leaves an entry nor clears one. */
        NEVER_SENT
    }

    void settle(Fate fate);
}
