package dev.plangate.app;

import dev.plangate.audit.AuditRecords;
import dev.plangate.audit.KeyRecords;
import dev.plangate.config.Configuration;
import dev.plangate.config.ConfigurationSource;
import dev.plangate.config.FixedSettings;
import dev.plangate.document.BadInputException;
import dev.plangate.document.WireNames;
import dev.plangate.gate.Rules;
import dev.plangate.io.Futures;
import dev.plangate.key.KeySet;
import dev.plangate.store.StoreException;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Swaps a changed configuration in, whole or not at all. Reloads run one at a time, on a thread of their own. */
public final class Reloader {
    private static final Logger LOG = LoggerFactory.getLogger(Reloader.class);
    private static final int LOOK_EVERY_SECONDS = 1;
    private static final int STOP_SECONDS = 10;
    private static final String FAILED = "The configuration was not reloaded, and the old one stays: {}";

    private enum Trigger {
        SIGNAL,
        CHANGE,
        BUNDLE,
        KEYS
    }

    private final ScheduledThreadPoolExecutor thread = new ScheduledThreadPoolExecutor(
            1, new DefaultThreadFactory("reload", true), new ThreadPoolExecutor.DiscardPolicy());
    private final AtomicBoolean asked = new AtomicBoolean();
    private final ConfigurationSource source;
    private final Foundation foundation;
    private final Rulebook rulebook;
    private final Services services;
    private final DiscoveryParts discovery;

    Reloader(
            ConfigurationSource source,
            Foundation foundation,
            Rulebook rulebook,
            Services services,
            DiscoveryParts discovery) {
        this.source = source;
        this.foundation = foundation;
        this.rulebook = rulebook;
        this.services = services;
        this.discovery = discovery;
        var unused =
                thread.scheduleWithFixedDelay(this::look, LOOK_EVERY_SECONDS, LOOK_EVERY_SECONDS, TimeUnit.SECONDS);
    }

    /** Reloads soon, whether or not a file has changed. From any thread. */
    public void request() {
        if (asked.compareAndSet(false, true)) {
            thread.execute(() -> {
                asked.set(false);
                reload(Trigger.SIGNAL);
                rulebook.policies().pollSoon();
            });
        }
    }

    /** Lets a reload that has begun finish, so that it starts no server after the others have stopped. */
    void stop() throws InterruptedException {
        thread.shutdown();
        if (!thread.awaitTermination(STOP_SECONDS, TimeUnit.SECONDS)) {
            thread.shutdownNow();
        }
    }

    private void look() {
        if (source.hasChangedAndSettled()) {
            reload(Trigger.CHANGE);
        }
        attempt(() -> {
            if (rulebook.policies().hasNewBundle()) {
                swapIn(rulebook.get().configuration(), Trigger.BUNDLE);
            }
        });
        attempt(this::followKeys);
    }

    /** By itself, so that a mistake in the configuration cannot keep a withdrawn key in force. */
    private void followKeys() {
        try {
            if (foundation.key().haveChangedAndSettled()) {
                swapIn(rulebook.get().configuration(), Trigger.KEYS);
            }
        } catch (CompletionException storeFault) {
            foundation.key().tryAgain();
            throw storeFault;
        }
    }

    private void reload(Trigger trigger) {
        attempt(() -> {
            Configuration next = source.read();
            // What changed while it was read may be half old and half new. A later look finds it again.
            if (!source.hasChanged()) {
                swapIn(next, trigger);
            }
        });
    }

    private static void attempt(Runnable reload) {
        try {
            reload.run();
        } catch (RuntimeException e) {
            Throwable cause = Futures.cause(e);
            if (cause instanceof BadInputException) {
                LOG.error(FAILED, cause.getMessage());
            } else if (cause instanceof StoreException) {
                LOG.error(FAILED, cause.getMessage() + "; send SIGHUP to try again");
            } else {
                LOG.error(FAILED, "an unexpected error", cause);
            }
        }
    }

    private void swapIn(Configuration next, Trigger trigger) {
        synchronized (rulebook) {
            swap(next, trigger);
        }
        discovery.followConfiguration();
    }

    private void swap(Configuration next, Trigger trigger) {
        Rules before = rulebook.get();
        KeySet keys = FixedSettings.requireSame(before.configuration(), foundation.key(), next);
        rulebook.adopt(
                next,
                keys,
                draft -> foundation
                        .store()
                        .append(new AuditRecords(foundation.clock())
                                .reload(
                                        WireNames.of(trigger),
                                        draft.policyRevision(),
                                        before.policyRevision(),
                                        serversOnlyIn(draft, before),
                                        serversOnlyIn(before, draft)))
                        .join());
        Rules after = rulebook.get();
        // After the rules, so that nothing is signed with a key that they do not trust yet.
        if (foundation.key().adopt(keys)) {
            Futures.then(
                    foundation.store().append(KeyRecords.adopted(keys, foundation.clock())),
                    written -> {},
                    failure -> LOG.warn("The change of keys was not recorded: {}", Futures.describe(failure)));
        }
        services.follow(before, after);
        LOG.info(
                "Reloaded {} on {}: policy {}, servers started {}, stopped {}",
                next.file(),
                WireNames.of(trigger),
                after.policyRevision(),
                serversOnlyIn(after, before),
                serversOnlyIn(before, after));
    }

    private static List<String> serversOnlyIn(Rules these, Rules others) {
        return these.upstreams().entrySet().stream()
                .filter(server -> !server.getValue().equals(others.upstreams().get(server.getKey())))
                .map(Map.Entry::getKey)
                .toList();
    }
}
