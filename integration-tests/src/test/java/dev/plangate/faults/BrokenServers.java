package dev.plangate.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.faults.Call.Kind;
import dev.plangate.faults.Calls.Reply;
import dev.plangate.faults.Saboteur.Fault;
import dev.plangate.faults.WitnessFront.Transport;
import dev.plangate.it.Era;
import dev.plangate.it.Gateway;
import dev.plangate.it.Host;
import dev.plangate.it.Patience;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Servers of every transport that are away before a call, or stall, reset or cut their reply short after it. */
final class BrokenServers implements Scenario {
    @Override
    public void run(Trial trial) throws IOException {
        for (Transport transport : trial.size(List.of(Transport.values()), List.of(Transport.JSON))) {
            Site site = trial.site();
            WitnessFront front = new WitnessFront(site.server(), transport);
            Saboteur server = trial.stage().own(new Saboteur(front));
            site.set("servers", "{" + Site.serverEntry("timeout: 2s, " + front.keys(server.port())) + "}");
            Gateway gateway = site.gateway().start();
            Host host = gateway.host(Era.STATELESS, Site.AGENT);
            site.checkRecovered();

            List<Fault> faults = new ArrayList<>(List.of(Fault.STALL));
            faults.addAll(Collections.nCopies(trial.size(5, 1), Fault.RESET));
            faults.addAll(Collections.nCopies(trial.size(5, 1), Fault.CUT));
            Collections.shuffle(faults, trial.random());
            try (Traffic traffic = site.traffic(2, Duration.ofMillis(50))) {
                for (Fault fault : faults) {
                    traffic.awaitMore(Calls.RAN, 1);
                    breakAfterForwarding(site, host, server, fault, trial.random());
                }
            }
            beAway(site, host, server);
            Gauges.awaitNothingHeld(gateway);
            trial.say("%s: %d replies spoiled".formatted(transport, faults.size()));
        }
    }

    /** The evidence shows a resend, and a use that came back. */
    private static void breakAfterForwarding(Site site, Host host, Saboteur server, Fault fault, Random random) {
        Calls calls = site.calls();
        Call call = calls.unhindered(Kind.COUNTED);
        server.spoil(call, fault, random);

        Reply reply = calls.send(host, call);

        assertThat(reply.outcome()).as("%s: %s", fault, reply.answer()).isEqualTo("outcome_unknown");
        reply.answer().assertFaultAfterForwarding("outcome_unknown");
        assertThat(site.server().seen()).contains(call);
        awaitServed(calls, host);
        for (int use = 1; use < Call.PLAN_USES; use++) {
            calls.expect(host, calls.next(Kind.COUNTED, call.group()), Calls.RAN);
        }
        calls.expect(host, calls.next(Kind.COUNTED, call.group()), "plan_exhausted");
    }

    private static void beAway(Site site, Host host, Saboteur server) throws IOException {
        Calls calls = site.calls();
        server.goAway();
        // The first call may find a connection whose end the gateway has not seen yet.
        Patience.eventually(() -> calls.expect(host, calls.next(Kind.ALLOWED), "server_unavailable"));
        String plan = calls.unhindered(Kind.COUNTED).group();
        for (int use = 0; use < Call.PLAN_USES; use++) {
            calls.send(host, calls.next(Kind.COUNTED, plan)).answer().assertDenied("server_unavailable");
        }

        server.comeBack();

        awaitServed(calls, host);
        for (int use = 0; use < Call.PLAN_USES; use++) {
            calls.expect(host, calls.next(Kind.COUNTED, plan), Calls.RAN);
        }
    }

    /** On a stream that calls share, the rest of a spoiled reply takes the next one with it. */
    private static void awaitServed(Calls calls, Host host) {
        Patience.eventually(() -> calls.expect(host, calls.next(Kind.ALLOWED), Calls.RAN));
    }
}
