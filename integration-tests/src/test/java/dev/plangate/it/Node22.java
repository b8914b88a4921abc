package dev.plangate.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

/** The Node that the conformance suite and the Inspector need. */
final class Node22 {
    private Node22() {}

    /** Without one, the test is skipped; under CI it fails. */
    static String program() {
        String node = System.getenv("PLANGATE_TEST_NODE");
        if (node != null) {
            return node;
        }
        String missing = "PLANGATE_TEST_NODE names no Node 22.19 or later; `./plangate test` sets it";
        assertThat(System.getenv("CI")).withFailMessage(missing).isNullOrEmpty();
        return abort(missing);
    }
}
