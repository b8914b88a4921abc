package dev.plangate.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.it.Gateway;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;

/** Another program locks the embedded store under load: to read it, to write it, or to serve it. */
final class LockedStore implements Scenario {
    private static final String WRITING = "BEGIN IMMEDIATE";

    @Override
    public void run(Trial trial) throws SQLException {
        Site site = trial.site();
        Gateway gateway = site.gateway().start();
        gateway.expectError("store cannot write");
        Traffic traffic = site.traffic(8, Duration.ofMillis(5));
        int rounds = trial.size(4, 1);
        for (int round = 0; round < rounds; round++) {
            whileLocked(gateway, () -> traffic.awaitMore(Calls.RAN, 100), "BEGIN", "PRAGMA schema_version");
            for (int brief = 0; brief < 5; brief++) {
                whileLocked(gateway, () -> trial.pauseUpTo(Duration.ofMillis(300)), WRITING);
                traffic.awaitMore(Calls.RAN, 20);
            }
            whileLocked(gateway, () -> Outages.awaitRefusing(site, gateway), WRITING);
            site.checkRecovered();

            traffic.awaitMore(Calls.RAN, 50);
            whileLocked(gateway, () -> killAndFailToStart(trial, gateway), WRITING);
            gateway.start();
            site.checkRecovered();
        }

        Gateway second = trial.stage()
                .unstartedGateway()
                .configure(site.settings() + "store: {dir: '" + gateway.file("state") + "'}");
        assertThat(Outages.tryStart(second).orElse("it started")).contains("another gateway is serving");
        trial.say("locked %d times".formatted(rounds * 8));
    }

    private static void killAndFailToStart(Trial trial, Gateway gateway) {
        trial.pauseUpTo(Duration.ofSeconds(1));
        gateway.kill();
        assertThat(Outages.tryStart(gateway).orElse("it started")).contains("locked by another program");
    }

    private static void whileLocked(Gateway gateway, Runnable meanwhile, String... locking) throws SQLException {
        String url = "jdbc:sqlite:" + gateway.file("state/plangate.db") + "?busy_timeout=60000";
        try (Connection other = DriverManager.getConnection(url);
                Statement statement = other.createStatement()) {
            for (String text : locking) {
                statement.execute(text);
            }
            meanwhile.run();
        }
    }
}
