package dev.plangate.faults;

import dev.plangate.faults.Call.Kind;
import dev.plangate.faults.Calls.Reply;
import dev.plangate.it.Era;
import dev.plangate.it.Gateway;
import dev.plangate.it.Host;
import dev.plangate.it.Patience;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Hosts of both eras that keep making a seeded mix of calls, at any of the gateways, whatever happens to those. */
final class Traffic implements AutoCloseable {
    private static final Duration AFTER_NO_ANSWER = Duration.ofMillis(50);

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<CompletableFuture<Void>> callers = new ArrayList<>();
    private final Calls calls;
    private final List<Gateway> gateways;
    private final Duration pause;
    private volatile boolean journalledOnly;
    private volatile boolean stopping;

    /** @param pause how long each host waits between its calls */
    Traffic(Calls calls, List<Gateway> gateways, Random seeds, int hosts, Duration pause) {
        this.calls = calls;
        this.gateways = List.copyOf(gateways);
        this.pause = pause;
        for (int i = 0; i < hosts; i++) {
            Host host = gateways.get(0).host(i % 2 == 0 ? Era.STATELESS : Era.SESSIONS, Site.AGENT);
            Random random = new Random(seeds.nextLong());
            callers.add(CompletableFuture.runAsync(() -> keepCalling(host, random), threads));
        }
    }

    /** Leaves out budgets and approvals, each of which empties the embedded store's journal. */
    void keepToTheJournal(boolean only) {
        journalledOnly = only;
    }

    /** Waits until this many more calls have had this outcome. */
    void awaitMore(String outcome, int count) {
        long wanted = calls.count(outcome) + count;
        Patience.until(() -> calls.count(outcome), reached -> reached >= wanted);
    }

    /** Lets the calls under way end. */
    @Override
    public void close() {
        stopping = true;
        callers.forEach(CompletableFuture::join);
        threads.shutdown();
    }

    private void keepCalling(Host host, Random random) {
        while (!stopping) {
            List<Gateway> up = gateways.stream().filter(Gateway::isListening).toList();
            boolean answered = !up.isEmpty() && callOnce(host, up, random).answer() != null;
            Trial.pause(answered ? pause : AFTER_NO_ANSWER);
        }
    }

    private Reply callOnce(Host host, List<Gateway> up, Random random) {
        Gateway gateway = up.get(random.nextInt(up.size()));
        Gateway other = up.get(random.nextInt(up.size()));
        Host here = host.at(gateway.url("mcp", "/mcp"));
        Host there = host.at(other.url("mcp", "/mcp"));
        return switch (random.nextInt(journalledOnly ? 7 : 10)) {
            case 0, 1, 2 -> calls.send(here, calls.next(Kind.ALLOWED));
            case 3, 4, 5 -> calls.send(here, calls.next(Kind.COUNTED));
            case 6 -> readAndObey(here, there);
            case 7 -> calls.send(here, calls.next(Kind.BUDGETED));
            case 8 -> calls.send(here, calls.next(Kind.FORBIDDEN));
            default -> askAndRepeatTwice(here, other, there);
        };
    }

    private Reply readAndObey(Host here, Host there) {
        Call read = calls.next(Kind.READ);
        Reply reply = calls.send(here, read);
        return reply.ran() ? calls.send(there, read.derived()) : reply;
    }

    /** The two repeats race for one answer. The loser's new question is denied, to keep the queue short. */
    private Reply askAndRepeatTwice(Host here, Gateway other, Host there) {
        Call call = calls.next(Kind.ONCE);
        Reply asked = calls.send(here, call);
        if (!Calls.answer(other.console(Site.APPROVER), asked, "once")) {
            return asked;
        }
        CompletableFuture<Reply> rival = CompletableFuture.supplyAsync(() -> calls.send(there, call), threads);
        Reply repeated = calls.send(here, call);
        for (Reply reply : List.of(repeated, rival.join())) {
            Calls.answer(other.console(Site.APPROVER), reply, "deny");
        }
        return repeated;
    }
}
