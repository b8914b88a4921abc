package dev.plangate.cli;

import dev.plangate.app.Restoration;
import dev.plangate.app.Stores;
import dev.plangate.config.OfflineSettings;
import dev.plangate.config.SigningKeys;
import dev.plangate.config.StoreSettings;
import dev.plangate.document.BadInputException;
import dev.plangate.document.Json;
import dev.plangate.key.KeyRing;
import dev.plangate.store.sqlite.SqliteBackup;
import java.nio.file.Path;
import java.time.Clock;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code store backup} and {@code store restore}. */
final class BackupCommands {
    private BackupCommands() {}

    @Command(name = "backup", description = "Copy the embedded store to a new file, even while it is served.")
    static final class Backup implements Callable<Integer> {
        private final Invocation invocation;

        @Parameters(paramLabel = "FILE", description = "The backup to write.")
        private Path file = Path.of("");

        Backup(Invocation invocation) {
            this.invocation = invocation;
        }

        @Override
        public Integer call() {
            OfflineSettings settings = invocation.offlineSettings();
            if (settings.store().postgres() != null) {
                throw new BadInputException("the store is in PostgreSQL; back it up with pg_dump");
            }
            SqliteBackup.take(settings.store().dir(), file);
            Path key = settings.signingKey().path();
            if (invocation.wantsJson()) {
                invocation.printJson(
                        Json.object().put("backup", file.toString()).put("signing_key", key.toString()));
            } else {
                invocation.print("Wrote " + file + ". Restoring it takes " + key + ", which is not in it.");
            }
            return ExitCode.FINE;
        }
    }

    @Command(
            name = "restore",
            description = "Bring back a backup. Ends all plans and approvals, and freezes everything.")
    static final class Restore implements Callable<Integer> {
        private final Invocation invocation;

        @Parameters(arity = "0..1", paramLabel = "FILE", description = "What `store backup` wrote.")
        private @Nullable Path file;

        @Option(names = "--in-place", description = "The store is back already, from pg_restore or a disk's snapshot.")
        private boolean inPlace;

        Restore(Invocation invocation) {
            this.invocation = invocation;
        }

        @Override
        public Integer call() {
            if (inPlace == (file != null)) {
                throw new BadInputException("give either a backup's file or --in-place");
            }
            OfflineSettings settings = invocation.offlineSettings();
            StoreSettings store = settings.store();
            if (file != null && store.postgres() != null) {
                throw new BadInputException("the store is in PostgreSQL; use pg_restore, and then --in-place");
            }
            KeyRing keys = SigningKeys.load(settings.signingKey());
            if (file == null) {
                makeSafe(store, keys);
            } else {
                SqliteBackup.restore(file, store.dir(), draft -> makeSafe(new StoreSettings(draft, null), keys));
            }
            report();
            return ExitCode.FINE;
        }

        private static void makeSafe(StoreSettings store, KeyRing keys) {
            StoreKey.require(Stores.log(store), keys, "the backup");
            if (store.postgres() == null) {
                SqliteBackup.acceptLoss(store.dir());
            }
            Restoration.apply(store, keys, Clock.systemUTC());
        }

        private void report() {
            if (invocation.wantsJson()) {
                invocation.printJson(Json.object().put("restored", true).put("frozen", "all"));
                return;
            }
            invocation.out().print("""
                    Restored. Plans signed until now, approvals, logins and personal keys have ended.
                    Everything is frozen. Start the gateway, redo the freezes and rulings on tools that came after
                    the backup, and then run `plangate unfreeze all`.
                    """);
        }
    }
}
