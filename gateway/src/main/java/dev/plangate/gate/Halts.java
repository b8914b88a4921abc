package dev.plangate.gate;

import dev.plangate.catalog.CatalogSnapshot;
import dev.plangate.io.EventLoops;
import dev.plangate.store.Freeze;
import dev.plangate.store.FreezeStore;
import io.netty.channel.EventLoop;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What a freeze does: it refuses requests, and stops what already runs on servers. Work is listed before the freezes
 * are read, and a freeze stands before the list is read, so none slips between the two. Safe for any thread.
 */
final class Halts {
    /** Compared by identity. */
    private static final class Work {
        final String agent;
        final String server;
        final EventLoop loop;
        final Consumer<String> stop;

        Work(String agent, String server, EventLoop loop, Consumer<String> stop) {
            this.agent = agent;
            this.server = server;
            this.loop = loop;
            this.stop = stop;
        }
    }

    private final FreezeStore freezes;
    private final Set<Work> running = ConcurrentHashMap.newKeySet();

    private Halts(FreezeStore freezes) {
        this.freezes = freezes;
    }

    static Halts following(FreezeStore freezes) {
        Halts halts = new Halts(freezes);
        freezes.onFreeze(() -> halts.running.forEach(halts::stopIfFrozen));
        return halts;
    }

    /** {@code server} is null while it is not known. */
    Optional<Refusal> refusal(Sender sender, @Nullable String server) {
        return Freeze.covering(freezes.standing(), sender.agent().name(), server)
                .map(freeze -> Refusal.deny(freeze.refusal()));
    }

    boolean isFrozen(Sender sender, String server) {
        return Freeze.covering(freezes.standing(), sender.agent().name(), server)
                .isPresent();
    }

    void refuseIfFrozen(Sender sender, @Nullable String server) {
        Optional<Refusal> refusal = refusal(sender, server);
        if (refusal.isPresent()) {
            throw refusal.get();
        }
    }

    /** Before the tool is resolved, which may open a session. An agent learns only of a server that it has a grant on. */
    Optional<Refusal> refusalOfCall(Passage passage, String tool) {
        if (freezes.standing().isEmpty()) {
            return Optional.empty();
        }
        Sender sender = passage.sender();
        CatalogSnapshot.Address address = passage.rules().catalog().snapshot().address(sender.server(), tool);
        if (address == null
                || !passage.rules()
                        .grants()
                        .on(sender.agent(), address.server())
                        .any()) {
            return refusal(sender, null);
        }
        passage.record().tool(address.server(), address.tool());
        return refusal(sender, address.server());
    }

    /** A freeze runs {@code stop} once, on the request's loop, with a clause that says why. Run what this gives when the work is over. */
    Runnable follow(Passage passage, String server, Consumer<String> stop) {
        Work work = new Work(
                passage.sender().agent().name(), server, passage.request().loop(), stop);
        running.add(work);
        stopIfFrozen(work);
        return () -> running.remove(work);
    }

    private void stopIfFrozen(Work work) {
        Optional<Freeze> freeze = Freeze.covering(freezes.standing(), work.agent, work.server);
        if (freeze.isPresent() && running.remove(work)) {
            // The server is told this too, so it names neither the agent nor the admin's reason.
            String what = switch (freeze.get().target().scope()) {
                case ALL -> "everything";
                case AGENT -> "the agent";
                case SERVER -> "the server";
            };
            EventLoops.runOn(
                    work.loop,
                    () -> work.stop.accept("an admin froze " + what + ", so the gateway cancelled the call"));
        }
    }
}
