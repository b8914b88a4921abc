package dev.plangate.cli;

import dev.plangate.app.Stores;
import dev.plangate.audit.ExportFormat;
import dev.plangate.audit.RecordSummary;
import dev.plangate.audit.WholeLog;
import dev.plangate.config.OfflineSettings;
import dev.plangate.document.BadInputException;
import dev.plangate.document.SafeText;
import dev.plangate.store.AuditQuery;
import dev.plangate.store.AuditReader;
import dev.plangate.store.StoreException;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.Callable;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** These commands only read, and work whether or not a gateway runs. */
@Command(
        name = "audit",
        description = "Read, verify and replay the audit log.",
        subcommands = {
            AuditCommand.Export.class,
            AuditCommand.Tail.class,
            AuditVerifyCommand.class,
            AuditReplayCommand.class
        })
final class AuditCommand {
    /** A store that is missing or unreadable is bad input. */
    static <T> T withLog(OfflineSettings settings, Function<AuditReader, T> use) {
        try {
            return use.apply(Stores.log(settings.store()));
        } catch (StoreException e) {
            throw new BadInputException(e.getMessage());
        }
    }

    @Command(name = "export", description = "Print the records that pass every filter, oldest first.")
    static final class Export implements Callable<Integer> {
        private final Invocation invocation;

        @Mixin
        private AuditFilterOptions filters = new AuditFilterOptions();

        @Option(names = "--format", paramLabel = "FORMAT", description = "jsonl (default) or csv.")
        private String formatName = "jsonl";

        Export(Invocation invocation) {
            this.invocation = invocation;
        }

        @Override
        public Integer call() {
            PrintWriter out = invocation.out();
            AuditQuery query = filters.query();
            ExportFormat format = ExportFormat.named(formatName);
            if (format == ExportFormat.CSV && invocation.wantsJson()) {
                throw new BadInputException("Give --json or --format csv, not both.");
            }
            withLog(invocation.offlineSettings(), log -> {
                out.append(format.heading());
                WholeLog.forEach(log, line -> {
                    if (query.matches(line)) {
                        out.append(format.line(line));
                    }
                });
                return out;
            });
            // A cut export would still verify, so it must not pass for a whole one.
            if (out.checkError()) {
                invocation.warn("the export is incomplete, because its output could not be written.");
                return ExitCode.REFUSED;
            }
            return ExitCode.FINE;
        }
    }

    @Command(name = "tail", description = "Print the last records, one readable line each.")
    static final class Tail implements Callable<Integer> {
        private static final long POLL_MILLIS = 200;

        private final Invocation invocation;

        @Option(
                names = {"-n", "--lines"},
                paramLabel = "N",
                description = "How many records (default: 20).")
        private long count = 20;

        @Option(
                names = {"-f", "--follow"},
                description = "Go on printing records as they are written.")
        private boolean follow;

        Tail(Invocation invocation) {
            this.invocation = invocation;
        }

        @Override
        public Integer call() {
            if (count < 0) {
                throw new BadInputException("--lines must be 0 or more, not " + count);
            }
            return withLog(invocation.offlineSettings(), this::print);
        }

        private int print(AuditReader log) {
            long position = log.forEachAfter(log.positionBeforeLast(count), this::print);
            try {
                while (follow && !invocation.out().checkError()) {
                    Thread.sleep(POLL_MILLIS);
                    position = log.forEachAfter(position, this::print);
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
            return ExitCode.FINE;
        }

        private void print(byte[] line) {
            invocation
                    .out()
                    .println(
                            invocation.wantsJson()
                                    ? SafeText.visible(new String(line, StandardCharsets.UTF_8))
                                    : RecordSummary.of(line));
        }
    }
}
