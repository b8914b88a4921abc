package dev.plangate.faults;

import dev.plangate.it.Gateway;
import java.time.Duration;

/** SIGKILL under load, and during the start that recovers from it. */
final class Kills implements Scenario {
    @Override
    public void run(Trial trial) {
        Site site = trial.site();
        Gateway gateway = site.gateway().start();
        Traffic traffic = site.traffic(8, Duration.ZERO);
        for (int kill = 0; kill < trial.size(200, 2); kill++) {
            traffic.awaitMore(Calls.RAN, 20);
            trial.pauseUpTo(Duration.ofMillis(500));
            gateway.kill();
            gateway.start();
            site.checkRecovered();
        }
    }
}
