package dev.plangate.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.faults.Call.Kind;
import dev.plangate.it.Disk;
import dev.plangate.it.Era;
import dev.plangate.it.Gateway;
import dev.plangate.it.Host;
import dev.plangate.it.Patience;
import dev.plangate.it.Program;
import dev.plangate.it.Request;
import dev.plangate.store.sqlite.SqliteAuditReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** What a gateway must show when its store fails it. */
final class Outages {
    /** Tracking every buffer could keep a gateway below the rate from which it commits to its journal. */
    static final String FULL_SPEED = "-Dio.netty.leakDetection.level=simple";

    private Outages() {}

    /** Whether a stopped gateway has records that are only in its journal. Reads links, and leaves the store as it is. */
    static boolean needsItsJournal(Trial trial, Gateway gateway) throws IOException {
        Path links = trial.stage().folder("links");
        link(gateway, "plangate.db", links);
        link(gateway, "plangate.db-wal", links);
        long without = new SqliteAuditReader(links).positionBeforeLast(0);
        link(gateway, "plangate.db-calls", links);
        long with = new SqliteAuditReader(links).positionBeforeLast(0);
        Disk.delete(links);
        return with > without;
    }

    /** It refuses calls for that reason, and tells its balancer, but not its supervisor. */
    static void awaitRefusing(Site site, Gateway gateway) {
        Host host = gateway.host(Era.STATELESS, Site.AGENT);
        Patience.eventually(() -> {
            Calls.Reply reply = site.calls().send(host, site.calls().next(Kind.ALLOWED));
            // The first request of a run fails before it is judged, since the run cannot be stored.
            assertThat(reply.outcome()).isIn("store_unavailable", "http_503");
            Request.get(gateway.url("ops", "/readyz")).send().expect(503);
        });
        Request.get(gateway.url("ops", "/healthz")).send().expect(200);
    }

    /** Starts it, or gives the last line that it said instead, which must be a plain refusal. */
    static Optional<String> tryStart(Gateway gateway) {
        Program starting = gateway.beginStarting();
        Patience.until(() -> !starting.isAlive() || !starting.out().isEmpty(), decided -> decided);
        if (!starting.out().isEmpty() && !starting.out().contains("\"error\"")) {
            gateway.awaitListening();
            return Optional.empty();
        }
        Program.Result refusal = starting.awaitExit();
        assertThat(refusal.exit()).as("%s", refusal).isIn(1, 2);
        assertThat(refusal.err()).isNotBlank().doesNotContain("Exception", "\tat ");
        return refusal.err().lines().reduce((earlier, later) -> later);
    }

    private static void link(Gateway gateway, String name, Path folder) throws IOException {
        Path file = gateway.file("state/" + name);
        if (Files.exists(file)) {
            Files.createLink(folder.resolve(name), file);
        }
    }
}
