package dev.plangate.cli;

import dev.plangate.audit.AuditFilters;
import dev.plangate.audit.ExportLines;
import dev.plangate.document.BadInputException;
import dev.plangate.document.SafeText;
import dev.plangate.rollout.PastCall;
import dev.plangate.rollout.Traffic;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Which past decisions a command goes by. */
final class TrafficOptions {
    @Parameters(arity = "0..1", paramLabel = "FILE", description = "An export (default: the store's log).")
    private @Nullable Path export;

    @Option(names = "--agent", paramLabel = "NAME", description = "Only this agent's calls. May be repeated.")
    private List<String> agents = new ArrayList<>();

    @Option(
            names = "--since",
            paramLabel = "TIME",
            description = "From this time on: an age such as 7d, a date (UTC), or 2026-01-31T12:00:00Z.")
    private @Nullable String since;

    @Option(names = "--until", paramLabel = "TIME", description = "Before this time.")
    private @Nullable String until;

    /** Hands over each wanted decision, oldest first. Lines that are no record are counted on standard error. */
    void forEach(Invocation invocation, Consumer<PastCall> action) {
        Instant from = since == null ? Instant.MIN : time("--since", since);
        Instant to = until == null ? Instant.MAX : time("--until", until);
        if (!from.isBefore(to)) {
            throw new BadInputException("--since must be earlier than --until");
        }
        Traffic traffic = new Traffic(new Traffic.Filter(Set.copyOf(agents), from, to), action);
        if (export == null) {
            AuditCommand.withLog(invocation.offlineSettings(), log -> log.forEachAfter(0, traffic));
        } else {
            read(export, traffic);
        }
        if (traffic.unreadable() > 0) {
            invocation.warn("passed over " + traffic.unreadable() + " lines that are no audit record, from line "
                    + traffic.firstUnreadableLine() + " on; see `plangate audit verify`");
        }
    }

    private static void read(Path file, Traffic traffic) {
        ExportLines.forEach(file, traffic);
        if (traffic.records() == 0) {
            throw new BadInputException(file, "holds no audit record; expected the output of `plangate audit export`");
        }
    }

    private static Instant time(String option, String text) {
        return AuditFilters.time(text, Instant.now())
                .orElseThrow(
                        () -> new BadInputException(
                                option + ": " + SafeText.quote(text)
                                        + " is not a time; write an age such as 7d, a date such as 2026-01-31, or 2026-01-31T12:00:00Z"));
    }
}
