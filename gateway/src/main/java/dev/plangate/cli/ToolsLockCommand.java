package dev.plangate.cli;

import dev.plangate.config.Lock;
import dev.plangate.config.LockFile;
import dev.plangate.console.ConsoleClient;
import dev.plangate.document.BadInputException;
import dev.plangate.document.CanonicalJson;
import dev.plangate.document.Field;
import dev.plangate.document.Json;
import dev.plangate.document.TextFile;
import dev.plangate.io.Disk;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(name = "lock", description = "Write all that is approved to a lock file, or check one against the gateway.")
final class ToolsLockCommand extends PersonCommand {
    private static final String DEFAULT_FILE = "plangate.lock";

    @Parameters(arity = "0..1", paramLabel = "FILE", description = "Default: plangate.lock beside the configuration.")
    private @Nullable Path file;

    @Option(
            names = "--check",
            description = "Write nothing. Exit with 1 unless the file is what would be written, nothing waits for an"
                    + " admin, and every server was reached.")
    private boolean check;

    ToolsLockCommand(Invocation invocation) {
        super(invocation);
    }

    @Override
    int run(ConsoleClient console) {
        Path path = file != null ? file : invocation.configurationFile().resolveSibling(DEFAULT_FILE);
        Lock written = check ? LockFile.read(path) : Lock.NONE;
        Lock approved = LockFile.read(Field.root(console.lock()));
        List<String> problems = new ArrayList<>(check ? differences(written, approved) : List.of());
        JsonNode listing = console.tools();
        listing.path("servers").forEach(server -> ToolListing.outage(server).ifPresent(problems::add));
        ToolListing.everything(listing).stream()
                .filter(item -> ToolListing.waits(item) || ToolListing.isBlocked(item))
                .forEach(item -> problems.add(ItemText.toolName(item) + " is " + ToolListing.status(item)
                        + ", so the version on offer is not locked."));
        if (!check) {
            write(path, LockFile.text(approved));
        }
        int pins = approved.servers().values().stream().mapToInt(Map::size).sum();
        if (invocation.wantsJson()) {
            invocation.printJson(
                    Json.object().put("file", path.toString()).put("pins", pins).set("problems", Json.array(problems)));
        } else {
            problems.forEach(this::print);
            if (!check) {
                print("Wrote " + pins + " pins to " + path + ". Deploy it with `lock` in the configuration.");
            } else if (problems.isEmpty()) {
                print(path + " has the " + pins + " pins that are approved, and nothing waits.");
            }
        }
        return check && !problems.isEmpty() ? ExitCode.REFUSED : ExitCode.FINE;
    }

    private static List<String> differences(Lock written, Lock approved) {
        List<String> found = new ArrayList<>();
        for (String server : union(written.servers(), approved.servers())) {
            if (written.covers(server) != approved.covers(server)) {
                found.add(
                        "The server " + server + " is only in the " + (written.covers(server) ? "file." : "gateway."));
                continue;
            }
            for (String name : union(written.of(server), approved.of(server))) {
                Set<String> inFile = identities(written.of(server, name));
                Set<String> inGateway = identities(approved.of(server, name));
                if (!inFile.equals(inGateway)) {
                    found.add(server + "/" + name
                            + (inFile.isEmpty()
                                    ? " is approved, and not in the file."
                                    : inGateway.isEmpty()
                                            ? " is in the file, and not both offered and approved."
                                            : " is approved at another definition or contract than the file has."));
                }
            }
        }
        return found;
    }

    private static Set<String> union(Map<String, ?> some, Map<String, ?> others) {
        Set<String> keys = new TreeSet<>(some.keySet());
        keys.addAll(others.keySet());
        return keys;
    }

    private static Set<String> identities(List<Lock.Entry> versions) {
        return versions.stream()
                .map(entry -> entry.digest() + (entry.contract() == null ? "" : CanonicalJson.digest(entry.contract())))
                .collect(Collectors.toSet());
    }

    /** Whole or not at all, since a running gateway may be reading it. */
    private static void write(Path path, String text) {
        if (Files.exists(path) && !isLock(path)) {
            throw new BadInputException(
                    path, "this is no lock file, so it was not overwritten; remove it, or name another");
        }
        try {
            Disk.replace(Files.exists(path) ? path.toRealPath() : path, text.getBytes(StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw BadInputException.cannot("write", path, e);
        }
    }

    /** Loosely, so that an empty or a damaged one can be written again. */
    private static boolean isLock(Path path) {
        String text = TextFile.read(path, LockFile.MAX_BYTES);
        return text.isBlank() || path.toString().endsWith(".lock") || text.contains("\"contract_digest\"");
    }
}
