package dev.plangate.faults;

/** One kind of fault. It fails by throwing, and every {@link Site} that it made is checked afterwards. */
interface Scenario {
    void run(Trial trial) throws Exception;
}
