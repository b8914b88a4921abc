package dev.plangate.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.document.Json;
import dev.plangate.faults.Call.Kind;
import dev.plangate.it.Era;
import dev.plangate.it.Gateway;
import dev.plangate.it.Host;
import dev.plangate.it.Patience;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** One agent sends ten times what the gateway was just measured to manage, under a capped heap, while another works. */
final class Overload implements Scenario {
    private static final int FACTOR = 10;
    private static final int PLACES = 256;
    private static final int CONNECTIONS = 512;
    private static final int AT_ONCE_FOR_CAPACITY = 64;
    private static final int WARMING_CALLS = 5_000;

    @Override
    public void run(Trial trial) {
        Site site = trial.site().set("overload", "{requests: " + PLACES + "}");
        Gateway gateway = site.gateway()
                .withJvmOptions("-Xmx128m", "-Dio.netty.leakDetection.level=disabled")
                .start();
        site.checkRecovered();
        Duration measuring = Duration.ofSeconds(trial.size(3, 1));
        Duration flooding = Duration.ofSeconds(trial.size(10, 3));
        Flood flood = trial.stage().own(new Flood(site.calls(), gateway.host(Era.STATELESS, "tester"), CONNECTIONS));
        Supplier<Flood.Result> measure =
                () -> flood.send(1_000_000, AT_ONCE_FOR_CAPACITY, measuring).join();

        // A cold JVM would make ten times its capacity an easy load.
        List<Flood.Result> all = new ArrayList<>();
        while (all.stream().mapToInt(one -> one.sent).sum() < trial.size(WARMING_CALLS, 1)) {
            all.add(measure.get());
        }
        Flood.Result before = measure.get();
        long capacity = before.ran.size() / measuring.toSeconds();
        CompletableFuture<Flood.Result> flooded = flood.send(FACTOR * capacity, CONNECTIONS, flooding);
        List<Long> otherAgent = callUntil(flooded, site, gateway);
        Flood.Result during = flooded.join();
        Gauges.awaitNothingHeld(gateway);
        Flood.Result after = measure.get();

        assertThat(during.refusals.keySet())
                .isNotEmpty()
                .allSatisfy(refusal -> assertThat(refusal)
                        .startsWith("429 Retry-After: 1 ")
                        .contains("limit_exceeded")
                        .containsAnyOf("overload.requests (" + PLACES + ")", "overload.lag"));
        assertThat(after.refusals).as("refusals after the flood").isEmpty();
        all.addAll(List.of(before, during, after));
        Set<Call> seen = site.server().seen().stream().filter(Flood::made).collect(Collectors.toSet());
        assertThat(seen.equals(all.stream().flatMap(one -> one.ran.stream()).collect(Collectors.toSet())))
                .as("the server saw exactly the calls that were not refused")
                .isTrue();
        trial.say("capacity %d calls/s; %d/s were sent, of which %d/s ran; afterwards %d/s"
                .formatted(
                        capacity,
                        during.sent / flooding.toSeconds(),
                        during.ran.size() / flooding.toSeconds(),
                        after.ran.size() / measuring.toSeconds()));
        trial.say("refusals: " + describe(during.refusalNanos));
        trial.say("the other agent's calls, which all ran: " + describe(otherAgent));
        awaitShedRecords(
                site, all.stream().mapToLong(one -> one.refusalNanos.size()).sum());
    }

    private static List<Long> callUntil(CompletableFuture<?> over, Site site, Gateway gateway) {
        Host host = gateway.host(Era.STATELESS, Site.AGENT);
        List<Long> nanos = new ArrayList<>();
        while (!over.isDone()) {
            long began = System.nanoTime();
            site.calls().expect(host, site.calls().next(Kind.ALLOWED), Calls.RAN);
            nanos.add(System.nanoTime() - began);
            Trial.pause(Duration.ofMillis(20));
        }
        return nanos;
    }

    private static void awaitShedRecords(Site site, long refused) {
        Patience.eventually(() -> {
            Trial.pause(Duration.ofSeconds(2));
            assertThat(site.log().stream()
                            .map(line -> new String(line.json(), UTF_8))
                            .filter(line ->
                                    line.contains("\"type\":\"shed\",") && line.contains("\"agent\":\"tester\""))
                            .mapToLong(line -> Json.parse(line).get("requests").longValue())
                            .sum())
                    .as("shed requests in the log")
                    .isEqualTo(refused);
        });
    }

    private static String describe(List<Long> nanos) {
        List<Long> sorted = nanos.stream().sorted().toList();
        return "%d, p50 %d ms, p99 %d ms"
                .formatted(
                        sorted.size(),
                        sorted.get(sorted.size() / 2) / 1_000_000,
                        sorted.get(sorted.size() * 99 / 100) / 1_000_000);
    }
}
