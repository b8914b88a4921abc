package dev.plangate.cli;

import dev.plangate.document.BadInputException;
import dev.plangate.document.Json;
import dev.plangate.document.TextFile;
import dev.plangate.rego.StockPolicy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "policy",
        description = "Work with the Rego and the grants.",
        subcommands = {
            PolicyBuildCommand.class,
            PolicyCommand.Export.class,
            PolicySuggestCommand.class,
        })
final class PolicyCommand {
    @Command(name = "export", description = "Write the stock Rego to a folder, for an OPA server. Overwrites nothing.")
    static final class Export implements Callable<Integer> {
        private final Invocation invocation;

        @Parameters(paramLabel = "DIR", description = "The folder, which is made if needed.")
        private Path folder = Path.of("");

        Export(Invocation invocation) {
            this.invocation = invocation;
        }

        @Override
        public Integer call() {
            Map<String, String> sources = StockPolicy.sources();
            Map<Path, String> missing = new LinkedHashMap<>();
            sources.forEach((name, text) -> {
                Path file = folder.resolve(name);
                if (!Files.exists(file)) {
                    missing.put(file, text);
                } else if (!TextFile.read(file).equals(text)) {
                    throw new BadInputException(file, "already exists with other rules; export to an empty folder");
                }
            });
            missing.forEach(Export::write);
            if (invocation.wantsJson()) {
                invocation.printJson(
                        Json.object().put("folder", folder.toString()).set("files", Json.array(sources.keySet())));
            } else {
                invocation.print("The stock Rego is in " + folder + " (" + sources.size() + " files).");
            }
            return ExitCode.FINE;
        }

        private static void write(Path file, String text) {
            try {
                Files.createDirectories(
                        Objects.requireNonNull(file.toAbsolutePath().getParent()));
                Files.writeString(file, text, StandardOpenOption.CREATE_NEW);
            } catch (IOException e) {
                throw BadInputException.cannot("write", file, e);
            }
        }
    }
}
