package dev.plangate.console;

import dev.plangate.approval.ApprovalQueue;
import dev.plangate.approval.PlanBook;
import dev.plangate.catalog.Catalog;
import dev.plangate.config.Configuration;
import dev.plangate.io.Workers;
import dev.plangate.store.Store;
import java.time.Clock;
import java.util.function.Supplier;

/**
 * What features are built from.
 *
 * @param configuration follows reloads
 * @param workers the console's own, for anything that would block or take long
 */
record ConsoleParts(
        Supplier<Configuration> configuration,
        Store store,
        Catalog catalog,
        ApprovalQueue queue,
        PlanBook plans,
        Workers workers,
        Clock clock) {}
