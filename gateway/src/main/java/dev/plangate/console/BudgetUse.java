package dev.plangate.console;

import dev.plangate.approval.Permissions;
import dev.plangate.config.Configuration;
import dev.plangate.identity.Person;
import dev.plangate.io.Futures;
import dev.plangate.store.BudgetStore;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** What is used of each budget that stands, for the API and the pages alike. */
final class BudgetUse {
    private static final int MOST_COUNTERS = 500;

    private final Supplier<Configuration> configuration;
    private final BudgetStore store;

    BudgetUse(Supplier<Configuration> configuration, BudgetStore store) {
        this.configuration = configuration;
        this.store = store;
    }

    /** In the configuration's order. */
    CompletableFuture<List<BudgetStore.Use>> current(Person person) {
        if (!Permissions.seesEverything(person)) {
            throw Problem.forbidden("Only an admin or an auditor may see budgets.");
        }
        return Futures.all(configuration.get().policy().budgets().all().stream()
                .map(budget -> store.use(budget, MOST_COUNTERS))
                .toList());
    }
}
