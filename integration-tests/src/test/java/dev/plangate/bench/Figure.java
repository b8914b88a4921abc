package dev.plangate.bench;

import dev.plangate.bench.Results.Round;
import java.util.function.ToDoubleBiFunction;

/** What is reported of a round, given the same round's direct calls. */
enum Figure {
    CALLS_PER_SECOND("Calls per second", (round, direct) -> round.callsPerSecond()),
    CPU_US_PER_CALL("CPU per call, µs", (round, direct) -> round.cpuMicros()),
    JIT_PERCENT("Of that, JIT, %", (round, direct) -> 100 * round.jit()),
    CORE_BUSY_PERCENT("Use of its core, %", (round, direct) -> 100 * round.busy()),
    SERIAL_P50_US("Serial p50, µs", (round, direct) -> round.p50Micros()),
    SERIAL_P99_US("Serial p99, µs", (round, direct) -> round.p99Micros()),
    ADDED_P50_US("Added serial p50, µs", (round, direct) -> round.p50Micros() - direct.p50Micros()),
    ADDED_P99_US("Added serial p99, µs", (round, direct) -> round.p99Micros() - direct.p99Micros()),
    HALF_LOAD_P99_US("p99 at half load, µs", (round, direct) -> round.halfLoadP99Micros()),
    ADDED_P99_AT_HALF_LOAD_US(
            "Added p99 at half load, µs", (round, direct) -> round.halfLoadP99Micros() - direct.halfLoadP99Micros()),
    RESIDENT_MIB("Resident memory, MiB", (round, direct) -> round.residentBytes() / 1048576.0);

    private final String title;

    @SuppressWarnings("ImmutableEnumChecker") // Each is a pure function.
    private final ToDoubleBiFunction<Round, Round> formula;

    Figure(String title, ToDoubleBiFunction<Round, Round> formula) {
        this.title = title;
        this.formula = formula;
    }

    String title() {
        return title;
    }

    double of(Round round, Round direct) {
        return formula.applyAsDouble(round, direct);
    }

    boolean isKnownFor(String target) {
        return switch (this) {
            case CALLS_PER_SECOND, SERIAL_P50_US, SERIAL_P99_US -> true;
            // Half of the gateway's load is more than mcp-proxy can take.
            case HALF_LOAD_P99_US -> !target.equals(Target.MCP_PROXY);
            case ADDED_P99_AT_HALF_LOAD_US -> target.equals(Target.NGINX) || target.equals(Target.PLANGATE);
            case JIT_PERCENT -> Proc.EXISTS && target.equals(Target.PLANGATE);
            case RESIDENT_MIB -> Proc.EXISTS && !target.equals(Target.DIRECT);
            default -> !target.equals(Target.DIRECT);
        };
    }

    boolean isCompared() {
        return switch (this) {
            case JIT_PERCENT,
                    CORE_BUSY_PERCENT,
                    SERIAL_P50_US,
                    SERIAL_P99_US,
                    HALF_LOAD_P99_US,
                    ADDED_P99_AT_HALF_LOAD_US -> false;
            default -> true;
        };
    }
}
