package dev.plangate.app;

import dev.plangate.advice.Advisers;
import dev.plangate.approval.Finder;
import dev.plangate.approval.Lead;
import dev.plangate.approval.PlanRules;
import dev.plangate.bundle.Network;
import dev.plangate.config.FoundTool;
import dev.plangate.discovery.Attachments;
import dev.plangate.discovery.Discovery;
import dev.plangate.discovery.Needs;
import dev.plangate.discovery.Outside;
import dev.plangate.discovery.Progress;
import dev.plangate.gate.Rules;
import dev.plangate.http.Resolver;
import dev.plangate.io.Futures;
import dev.plangate.store.RunRef;
import dev.plangate.store.StoredPlan;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Discovery in a running gateway. Its parts are made when a configuration first has {@code discovery}. */
final class DiscoveryParts implements Finder, AutoCloseable {
    private record Running(Discovery discovery, Needs needs, Attachments attachments) {}

    private record Follower(RunRef run, BiConsumer<Integer, Progress> listener) {}

    private final Foundation base;
    private final Map<String, String> environment;
    private final Rulebook rulebook;
    private final Services services;
    private final Function<Wish, Advisers> advisers;
    private final List<Follower> followers = new CopyOnWriteArrayList<>();
    private volatile @Nullable Running running;

    /** {@code advisers} must not block. */
    DiscoveryParts(
            Foundation base,
            Map<String, String> environment,
            Rulebook rulebook,
            Services services,
            Function<Wish, Advisers> advisers) {
        this.base = base;
        this.environment = environment;
        this.rulebook = rulebook;
        this.services = services;
        this.advisers = advisers;
    }

    /** The listener hears a step's number and how its search is going, on this replica, until what this gives is run. */
    Runnable follow(RunRef run, BiConsumer<Integer, Progress> listener) {
        Follower follower = new Follower(run, listener);
        followers.add(follower);
        return () -> followers.remove(follower);
    }

    /** At the start, and after each reload. */
    void followConfiguration() {
        if (rulebook.get().configuration().discovery() != null) {
            var unused = running();
        }
    }

    @Override
    public CompletableFuture<Lead> search(Wish wish, PlanRules rules) {
        return running()
                .needs()
                .search(
                        wish,
                        rules,
                        advisers.apply(wish),
                        progress -> followers.stream()
                                .filter(follower -> follower.run().equals(wish.run()))
                                .forEach(follower -> follower.listener().accept(wish.step(), progress)));
    }

    @Override
    public CompletableFuture<Void> expect(StoredPlan plan) {
        return running().attachments().expect(plan);
    }

    @Override
    public CompletableFuture<Void> catchUp() {
        Running now = running;
        return now == null ? Futures.done() : now.attachments().catchUp();
    }

    @Override
    public void close() {
        Running now = running;
        if (now != null) {
            now.needs().close();
            now.attachments().close();
            now.discovery().close();
        }
    }

    private synchronized Running running() {
        Running now = running;
        if (now == null) {
            Outside outside = new Outside(
                    environment,
                    new Network(base.loops(), base.connector()),
                    Resolver.SYSTEM,
                    base.store()::append,
                    base.clock());
            Discovery discovery = new Discovery(outside);
            Attachments attachments = new Attachments(
                    base.store(),
                    services.plans(),
                    discovery,
                    () -> rulebook.get().configuration(),
                    this::attach,
                    base.clock());
            now = new Running(discovery, new Needs(discovery, outside), attachments);
            running = now;
            attachments.start();
        }
        return now;
    }

    private void attach(List<FoundTool> tools) {
        synchronized (rulebook) {
            Rules before = rulebook.get();
            rulebook.attach(tools, base.key());
            services.follow(before, rulebook.get());
        }
    }
}
