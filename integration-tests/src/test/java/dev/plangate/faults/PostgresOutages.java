package dev.plangate.faults;

import dev.plangate.faults.Call.Kind;
import dev.plangate.it.Cable;
import dev.plangate.it.Disk;
import dev.plangate.it.Era;
import dev.plangate.it.Gateway;
import dev.plangate.it.Host;
import dev.plangate.it.Patience;
import dev.plangate.it.Postgres;
import dev.plangate.key.SigningKey;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Two replicas under one load, while their database restarts, or is cut off from one of them. */
final class PostgresOutages implements Scenario {
    /** Longer than it takes the other replica to take a silent one for dead. */
    private static final Duration LONG_SILENCE = Duration.ofSeconds(12);

    private enum Fault {
        FAST_RESTART,
        IMMEDIATE_RESTART,
        CUT,
        SILENCE,
        /** Connections break again and again, some of them during a commit. */
        FLAPPING,
        REPLICA_KILLED
    }

    private record Replica(Gateway gateway, Cable cable) {}

    @Override
    public void run(Trial trial) {
        Postgres database = Postgres.start(trial.stage());
        URI url = URI.create(database.freshUrl());
        Path key = Disk.write(
                trial.stage().folder("keys").resolve("signing.pem"),
                SigningKey.generate().toPem());
        Site site = trial.site().set("store", "{postgres: '" + url + "'}").set("signing_key", "'" + key + "'");
        List<Replica> replicas = new ArrayList<>(List.of(replica(trial, site, url), replica(trial, site, url)));
        Traffic traffic = site.traffic(8, Duration.ofMillis(20));

        int rounds = trial.size(3, 1);
        for (int round = 0; round < rounds; round++) {
            for (Fault fault : Fault.values()) {
                traffic.awaitMore(Calls.RAN, 50);
                trial.pauseUpTo(Duration.ofMillis(500));
                Collections.shuffle(replicas, trial.random());
                Replica victim = replicas.get(0);
                Gateway other = replicas.get(1).gateway();
                switch (fault) {
                    case FAST_RESTART -> restart(site, replicas, database, database::stop);
                    case IMMEDIATE_RESTART -> restart(site, replicas, database, database::crash);
                    case CUT -> {
                        victim.cable().cut();
                        Outages.awaitRefusing(site, victim.gateway());
                        servesOn(site, other);
                        trial.pauseUpTo(Duration.ofSeconds(3));
                    }
                    case SILENCE -> {
                        victim.cable().silence();
                        Outages.awaitRefusing(site, victim.gateway());
                        Trial.pause(round % 2 == 0 ? LONG_SILENCE : Duration.ZERO);
                        servesOn(site, other);
                    }
                    case FLAPPING -> flap(trial, victim.cable());
                    case REPLICA_KILLED -> {
                        victim.gateway().kill();
                        servesOn(site, other);
                        victim.gateway().start();
                    }
                }
                victim.cable().mend();
                site.checkRecovered();
            }
        }
        trial.say("%d times each of %s".formatted(rounds, List.of(Fault.values())));
    }

    /** The site itself reads the log with no cable in the way. */
    private static Replica replica(Trial trial, Site site, URI url) {
        Cable cable = trial.stage().own(new Cable(url.getPort()));
        Gateway gateway =
                site.gateway().configure(site.settings().replace(":" + url.getPort() + "/", ":" + cable.port() + "/"));
        gateway.expectError("so calls are refused");
        return new Replica(gateway.start(), cable);
    }

    private static void restart(Site site, List<Replica> replicas, Postgres database, Runnable ending) {
        ending.run();
        replicas.forEach(replica -> Outages.awaitRefusing(site, replica.gateway()));
        database.startAgain();
    }

    private static void servesOn(Site site, Gateway gateway) {
        Host host = gateway.host(Era.STATELESS, Site.AGENT);
        for (Kind kind : List.of(Kind.COUNTED, Kind.BUDGETED, Kind.READ)) {
            Patience.eventually(() -> site.calls().expect(host, site.calls().unhindered(kind), Calls.RAN));
        }
    }

    private static void flap(Trial trial, Cable cable) {
        for (int cut = 0; cut < 10; cut++) {
            cable.cut();
            trial.pauseUpTo(Duration.ofMillis(trial.random().nextBoolean() ? 0 : 100));
            cable.mend();
            trial.pauseUpTo(Duration.ofMillis(800));
        }
    }
}
