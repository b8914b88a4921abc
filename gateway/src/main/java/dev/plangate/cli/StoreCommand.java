package dev.plangate.cli;

import dev.plangate.config.OfflineSettings;
import dev.plangate.config.PostgresAddress;
import dev.plangate.config.SigningKeys;
import dev.plangate.document.BadInputException;
import dev.plangate.document.Json;
import dev.plangate.key.KeyRing;
import dev.plangate.store.StoreException;
import dev.plangate.store.postgres.PostgresImport;
import dev.plangate.store.sqlite.SqliteAuditReader;
import dev.plangate.store.sqlite.SqliteExport;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.databind.node.ObjectNode;

@Command(
        name = "store",
        description = "Look after the store.",
        subcommands = {BackupCommands.Backup.class, BackupCommands.Restore.class, StoreCommand.Move.class})
final class StoreCommand {
    @Command(name = "move", description = "Move an embedded store, whole, to the database in store.postgres.")
    static final class Move implements Callable<Integer> {
        private final Invocation invocation;

        @Option(names = "--from", paramLabel = "DIR", description = "The embedded store (default: store.dir).")
        private @Nullable Path from;

        Move(Invocation invocation) {
            this.invocation = invocation;
        }

        @Override
        public Integer call() {
            OfflineSettings settings = invocation.offlineSettings();
            PostgresAddress target = settings.store().postgres();
            if (target == null) {
                throw new BadInputException(
                        invocation.configurationFile(), "store.postgres must name the database to move to");
            }
            Path dir = Objects.requireNonNullElse(from, settings.store().dir());
            KeyRing keys = SigningKeys.load(settings.signingKey());
            try {
                report(dir, target, SqliteExport.of(dir, source -> {
                    StoreKey.require(new SqliteAuditReader(dir), keys, "the store in " + dir);
                    return PostgresImport.move(source, target, Clock.systemUTC());
                }));
                return ExitCode.FINE;
            } catch (StoreException e) {
                throw new BadInputException(e.getMessage());
            }
        }

        private void report(Path dir, PostgresAddress target, Map<String, Long> rows) {
            if (invocation.wantsJson()) {
                ObjectNode json = Json.object().put("from", dir.toString()).put("to", target.toString());
                rows.forEach(json.putObject("rows")::put);
                invocation.printJson(json);
                return;
            }
            long all = rows.values().stream().mapToLong(Long::longValue).sum();
            invocation.print("Moved " + all + " rows, " + rows.getOrDefault("audit", 0L)
                    + " of them audit records, from " + dir + " to " + target
                    + ". The folder is kept, and no gateway will serve it.");
        }
    }
}
