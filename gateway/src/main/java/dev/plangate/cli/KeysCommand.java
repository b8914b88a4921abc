package dev.plangate.cli;

import dev.plangate.config.PrivateFiles;
import dev.plangate.document.BadInputException;
import dev.plangate.document.Json;
import dev.plangate.identity.Keys;
import dev.plangate.key.SigningKey;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "keys",
        description = "Make keys, and rotate the gateway's own.",
        subcommands = {
            KeysCommand.New.class,
            RotationCommands.Show.class,
            RotationCommands.Rotate.class,
            RotationCommands.Stage.class,
            RotationCommands.Promote.class,
            RotationCommands.Withdraw.class,
            RotationCommands.Erase.class,
            RotationCommands.RenewDigests.class
        })
final class KeysCommand {
    @Command(name = "new", description = "Print a fresh key for an agent or a person, and its key_sha256.")
    static final class New implements Callable<Integer> {
        private final Invocation invocation;

        @Option(
                names = "--signing",
                paramLabel = "FILE",
                description = "Write a new Ed25519 signing key to FILE instead. An existing file is never replaced.")
        private @Nullable Path signingKeyFile;

        New(Invocation invocation) {
            this.invocation = invocation;
        }

        @Override
        public Integer call() {
            if (signingKeyFile == null) {
                printBearerKey();
            } else {
                writeSigningKey(signingKeyFile);
            }
            return ExitCode.FINE;
        }

        private void printBearerKey() {
            String key = Keys.generate();
            if (invocation.wantsJson()) {
                invocation.printJson(Json.object().put("key", key).put("key_sha256", Keys.hash(key)));
            } else {
                invocation.out().println("key: " + key);
                invocation.out().println("key_sha256: " + Keys.hash(key));
            }
        }

        private void writeSigningKey(Path file) {
            SigningKey key = SigningKey.generate();
            try {
                PrivateFiles.create(file, key.toPem());
            } catch (IOException e) {
                throw BadInputException.cannot("write a signing key", file, e);
            }
            if (invocation.wantsJson()) {
                invocation.printJson(Json.object()
                        .put("file", file.toString())
                        .set("jwk", key.verifyingKey().toJwk()));
            } else {
                invocation.print(
                        "Wrote  " + file + " (key id " + key.verifyingKey().id() + ").");
            }
        }
    }
}
