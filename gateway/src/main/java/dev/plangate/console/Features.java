package dev.plangate.console;

import dev.plangate.task.Tasks;
import java.util.List;
import java.util.function.Supplier;

/** Lists of features. Those that need more than {@link ConsoleParts} come through {@link ConsoleService#add}. */
public final class Features {
    private Features() {}

    /** The supplier is first asked when somebody looks at tasks. */
    public static List<Feature> ofTasks(Supplier<Tasks> tasks) {
        return List.of(new TaskPages(tasks), new TaskApi(tasks));
    }

    static List<Feature> of(ConsoleParts parts) {
        ReviewDesk desk = new ReviewDesk();
        return List.of(
                new QueuePages(parts),
                new QueueApi(parts),
                new ToolsApi(parts),
                new PinsApi(parts),
                new PinPages(parts),
                new InventoryApi(parts),
                new PlansApi(parts),
                new Revocations(parts),
                new BoundsApi(parts),
                new RunPages(parts),
                new RunsApi(parts),
                new PlanPages(parts),
                new NarrowingPages(parts),
                new InventoryPages(parts),
                new BudgetPages(parts),
                new FreezePages(parts),
                new ReviewPages(desk),
                new RulePages(desk),
                new ReviewApi(desk),
                new ApiDescription());
    }
}
