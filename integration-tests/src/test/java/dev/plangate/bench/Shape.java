package dev.plangate.bench;

/**
 * What kind of calls are made. A size of 0 stands for the usual 1 KB.
 *
 * @param refused the calls write where no grant lets them
 * @param callsInARun one endless run would fill its ledger, after which every call would ask a person
 */
record Shape(int argumentBytes, int resultBytes, boolean refused, int callsInARun) {
    static final Shape USUAL = new Shape(0, 0, false, 1000);
    static final Shape REFUSED = new Shape(0, 0, true, 1000);

    private static final int RESULT_BYTES_IN_A_RUN = 16_000_000;

    static Shape withArguments(int bytes) {
        return new Shape(bytes, 0, false, USUAL.callsInARun);
    }

    static Shape withResult(int bytes) {
        return new Shape(0, bytes, false, Math.max(1, RESULT_BYTES_IN_A_RUN / bytes));
    }

    Shape inOneRun() {
        return new Shape(argumentBytes, resultBytes, refused, Integer.MAX_VALUE);
    }
}
