package dev.plangate.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.audit.Verification;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Gives each test of a store's contract an empty store. Afterwards the whole log must verify. */
public abstract class StoreSuite extends StoreCase {
    Store store;

    /** Opens the same store each time within a test, and an empty one for each test. */
    protected abstract Store open();

    @BeforeEach
    void openStore() {
        store = open();
    }

    @AfterEach
    void closeAndVerify() {
        store.close();
        Verification verification = Logs.verify(Logs.lines(log()), key);
        assertThat(verification.problems()).isEmpty();
        assertThat(verification.unclosed()).isEmpty();
    }
}
