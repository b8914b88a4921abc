package dev.plangate.console;

import dev.plangate.console.page.Link;
import java.util.Map;

/** How much of each budget is used. */
final class BudgetPages extends Feature {
    private final BudgetUse use;

    BudgetPages(ConsoleParts parts) {
        this.use = new BudgetUse(parts.configuration(), parts.store().budgets());
    }

    @Override
    void mount(Mounts on) {
        on.link(40, new Link("budgets", "Budgets", "gauge"), Audience.OVERSEERS);
        on.pages(Audience.OVERSEERS)
                .get(
                        "/budgets",
                        (visit, request, id) -> use.current(visit.person())
                                .thenCompose(budgets -> visit.page("budgets", Map.of("budgets", budgets))));
    }
}
