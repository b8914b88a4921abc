package dev.plangate.app;

import dev.plangate.advice.Advisers;
import dev.plangate.advice.Screener;
import dev.plangate.approval.Finder;
import dev.plangate.config.Configuration;
import dev.plangate.config.ModelSettings;
import dev.plangate.gate.Rules;
import dev.plangate.gate.TaskHost;
import dev.plangate.model.ModelException;
import dev.plangate.model.Models;
import dev.plangate.model.Payer;
import dev.plangate.task.Tasks;
import dev.plangate.task.Workshop;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Models and tasks, made when they are first needed, so that a gateway without {@code models} loads none of it. */
final class ModelParts implements AutoCloseable {
    private final Foundation base;
    private @Nullable Models models;
    private @Nullable Tasks tasks;

    ModelParts(Foundation base) {
        this.base = base;
    }

    /** Empty unless the configuration has it read what configured servers offer. */
    Optional<Screener> attachmentScreener(Configuration configuration) {
        ModelSettings settings = configuration.models();
        return settings != null && settings.screenAttached()
                ? Optional.of(models().attachmentScreener(settings))
                : Optional.empty();
    }

    Advisers advisers(Supplier<Rules> rules, Finder.Wish wish) {
        return rules.get().configuration().models() == null
                ? Advisers.NONE
                : models().advisers(() -> payer(rules.get().configuration(), wish));
    }

    /** With models configured, tasks start at once, so that those which the last gateway left behind are ended. */
    Supplier<Tasks> startTasks(Supplier<Rules> rules, Services services, DiscoveryParts discovery) {
        if (rules.get().configuration().models() != null) {
            var unused = tasks(rules, services, discovery);
        }
        return () -> tasks(rules, services, discovery);
    }

    /** Before the servers stop, so that a task's running call is cancelled and not cut off. */
    void stopTasks() {
        Tasks made;
        synchronized (this) {
            made = tasks;
        }
        if (made != null) {
            made.close();
        }
    }

    @Override
    public synchronized void close() {
        if (models != null) {
            models.close();
        }
    }

    private static Payer payer(Configuration configuration, Finder.Wish wish) {
        ModelSettings settings = configuration.models();
        if (settings == null) {
            throw new ModelException(ModelException.Kind.NOT_ALLOWED, "models are no longer configured");
        }
        return new Payer(settings, wish.agent(), wish.run().label());
    }

    private synchronized Models models() {
        if (models == null) {
            models = new Models(base.store(), base.connector(), base.loops(), base.clock());
        }
        return models;
    }

    private synchronized Tasks tasks(Supplier<Rules> rules, Services services, DiscoveryParts discovery) {
        if (tasks == null) {
            Workshop shop = new Workshop(
                    () -> rules.get().configuration(),
                    base.store(),
                    services.plans(),
                    this::models,
                    run -> new TaskHost(
                            services.methods(),
                            services::whenCurrent,
                            rules,
                            base.store(),
                            base.loops().next(),
                            run),
                    (run, listener) -> discovery.follow(
                            run, (step, progress) -> listener.accept("Step " + step + ": " + progress.text())),
                    base.workers(),
                    base.clock());
            tasks = new Tasks(shop, base.key());
            services.arrivals().listen(tasks::onArrival);
        }
        return tasks;
    }
}
