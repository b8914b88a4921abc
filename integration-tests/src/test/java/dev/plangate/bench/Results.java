package dev.plangate.bench;

import java.time.Duration;
import java.util.List;
import java.util.Map;

/** What was measured: each target's rounds, by its name. */
record Results(Duration warmUp, boolean settled, Map<String, List<Round>> rounds) {
    /**
     * @param jit the share of that CPU which went to compiling
     * @param busy the proxy's share of its core under load
     * @param disturbance what else took of that core meanwhile
     * @param halfLoadP99Micros at half of the gateway's calls per second in this round
     */
    record Round(
            double callsPerSecond,
            double cpuMicros,
            double jit,
            double busy,
            double disturbance,
            double p50Micros,
            double p99Micros,
            long residentBytes,
            double halfLoadP99Micros) {

        Round withHalfLoad(double p99) {
            return new Round(
                    callsPerSecond, cpuMicros, jit, busy, disturbance, p50Micros, p99Micros, residentBytes, p99);
        }
    }
}
