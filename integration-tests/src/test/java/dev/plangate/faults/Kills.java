package dev.plangate.faults;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.faults.Call.Kind;
import dev.plangate.it.Era;
import dev.plangate.it.Gateway;
import dev.plangate.it.Patience;
import dev.plangate.it.Program;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.TreeMap;

/** SIGKILL under load, and during the starts that recover from it. */
final class Kills implements Scenario {
    /** Of every ten kills. */
    private static final List<Moment> MIX = List.of(
            Moment.ANY,
            Moment.RECEIPT,
            Moment.TEXT_DELIVERED,
            Moment.STARTING,
            Moment.JUST_READY,
            Moment.ANY,
            Moment.ANY,
            Moment.RECEIPT,
            Moment.STARTING,
            Moment.ANY);

    private enum Moment {
        ANY,
        /** The server holds a call, whose record must outlive the gateway. */
        RECEIPT,
        /** A host has just read text, which the ledger must not forget. */
        TEXT_DELIVERED,
        STARTING,
        /** The first calls meet a gateway that is still connecting to its server. */
        JUST_READY
    }

    @Override
    public void run(Trial trial) throws IOException {
        List<Moment> moments = new ArrayList<>();
        for (int kill = 0; kill < trial.size(200, 5); kill++) {
            moments.add(MIX.get(kill % MIX.size()));
        }
        Collections.shuffle(moments, trial.random());
        // The others each begin with a start.
        Collections.swap(moments, 0, moments.indexOf(Moment.ANY));

        Site site = trial.site();
        Gateway gateway = site.gateway().withJvmOptions(Outages.FULL_SPEED);
        long began = System.nanoTime();
        gateway.start();
        Duration aStart = Duration.ofNanos(System.nanoTime() - began);
        Traffic traffic = site.traffic(16, Duration.ZERO);
        int leftAJournal = 0;
        for (Moment moment : moments) {
            if (moment == Moment.STARTING) {
                Program starting = gateway.beginStarting();
                trial.pauseUpTo(aStart);
                assertThat(starting.isAlive()).as("starting: %s", starting).isTrue();
            } else if (moment == Moment.JUST_READY) {
                gateway.start();
                trial.pauseUpTo(aStart.dividedBy(2));
            } else {
                if (!gateway.isListening()) {
                    gateway.start();
                }
                site.checkRecovered();
                traffic.keepToTheJournal(trial.random().nextBoolean());
                traffic.awaitMore(Calls.RAN, 50);
                trial.pauseUpTo(Duration.ofMillis(500));
                strike(moment, site, gateway);
            }
            gateway.kill();
            leftAJournal += Outages.needsItsJournal(trial, gateway) ? 1 : 0;
        }
        gateway.start();
        trial.say(leftAJournal + " kills left records that were only in the journal");
        trial.say(moments.size() + " kills: "
                + new TreeMap<>(moments.stream().collect(groupingBy(moment -> moment, counting()))));
    }

    /** Sends only the signal, since {@link Gateway#kill} first takes time to look for child processes. */
    private static void strike(Moment moment, Site site, Gateway gateway) {
        ProcessHandle process = gateway.handle();
        if (moment == Moment.RECEIPT) {
            site.server().beforeAnswer(call -> process.destroyForcibly());
            Patience.until(gateway::isListening, listening -> !listening);
            site.server().beforeAnswer(call -> {});
        } else if (moment == Moment.TEXT_DELIVERED) {
            site.calls()
                    .expect(
                            gateway.host(Era.STATELESS, Site.AGENT),
                            site.calls().next(Kind.READ),
                            Calls.RAN);
        }
        process.destroyForcibly();
    }
}
