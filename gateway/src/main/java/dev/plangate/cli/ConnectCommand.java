package dev.plangate.cli;

import dev.plangate.config.HttpFields;
import dev.plangate.config.ListenAddress;
import dev.plangate.config.PemFile;
import dev.plangate.config.Quantities;
import dev.plangate.document.BadInputException;
import dev.plangate.document.Field;
import dev.plangate.document.TextFile;
import dev.plangate.host.bridge.Bridge;
import dev.plangate.host.bridge.BridgeSettings;
import dev.plangate.protocol.Mcp;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "connect",
        description = "Bridge a host that speaks only stdio to the gateway.",
        footer = "%nThe agent's key comes from PLANGATE_KEY, or from --key-file.")
final class ConnectCommand implements Callable<Integer> {
    private static final String KEY_VARIABLE = "PLANGATE_KEY";
    private static final String AUTHORIZATION = "authorization";
    private static final Set<String> OWN_HEADERS =
            Set.of("host", "expect", "accept", "accept-encoding", "content-type", "content-encoding");

    private final Invocation invocation;

    @Parameters(paramLabel = "URL", description = "Such as http://127.0.0.1:8080/mcp.")
    private String url = "";

    @Option(names = "--key-file", paramLabel = "FILE", description = "A file that holds the agent's key.")
    private @Nullable Path keyFile;

    @Option(names = "--run", paramLabel = "LABEL", description = "The run that the calls belong to.")
    private @Nullable String run;

    @Option(names = "--header", paramLabel = "'NAME: VALUE'", description = "Another header to send. May be repeated.")
    private List<String> headers = new ArrayList<>();

    @Option(names = "--ca", paramLabel = "FILE", description = "Trust these PEM certificates, and not the system's.")
    private @Nullable Path authorities;

    @Option(
            names = "--wait",
            paramLabel = "DURATION",
            description = "How long a message waits for a gateway that is not up (default: 30s).")
    private String patience = "30s";

    @Option(names = "--max-message", paramLabel = "SIZE", description = "The largest message (default: 64MiB).")
    private String maxMessage = "64MiB";

    ConnectCommand(Invocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public Integer call() throws InterruptedException {
        BridgeSettings settings = settings();
        if (settings.url().getScheme().equals("http")
                && !ListenAddress.isLoopback(settings.url().getHost())) {
            log("the key crosses the network unencrypted; use an https:// URL");
        }
        // A connection that lay idle through a laptop's sleep would swallow a call.
        System.setProperty("jdk.httpclient.keepalive.timeout", "20");
        // Not System.out, which hides a failed write.
        try (Bridge bridge = new Bridge(settings, new FileOutputStream(FileDescriptor.out), this::log)) {
            Runtime.getRuntime().addShutdownHook(new Thread(bridge::close));
            bridge.carry(System.in);
        }
        return ExitCode.FINE;
    }

    private BridgeSettings settings() {
        URI endpoint = OptionValues.read("URL", url, HttpFields::url);
        Map<String, String> all = new HashMap<>();
        if (run != null) {
            all.put(Mcp.RUN_HEADER, headerValue("--run", run));
        }
        headers.forEach(header -> OptionValues.read("--header", header, field -> add(field, all)));
        all.put(AUTHORIZATION, "Bearer " + key());
        return new BridgeSettings(
                endpoint,
                all,
                authorities == null ? List.of() : PemFile.certificates(authorities),
                OptionValues.read("--wait", patience, Field::duration),
                OptionValues.read("--max-message", maxMessage, field -> (int) Quantities.size(field, 1 << 30)));
    }

    private static String add(Field header, Map<String, String> all) {
        int colon = header.text().indexOf(':');
        String name = header.text().substring(0, Math.max(0, colon)).strip().toLowerCase(Locale.ROOT);
        if (name.equals(AUTHORIZATION)) {
            throw header.error("other users can read arguments; put the key in " + KEY_VARIABLE + " or --key-file");
        }
        if (OWN_HEADERS.contains(name) || name.startsWith("mcp-") || HttpFields.isSetByTheGateway(name)) {
            throw header.error("the bridge sets " + name + " itself");
        }
        HttpFields.checkHeaderName(name, header);
        if (all.put(name, HttpFields.headerValue(header.text().substring(colon + 1), header)) != null) {
            throw header.error(name + " is given twice");
        }
        return name;
    }

    private String key() {
        String source = keyFile == null ? KEY_VARIABLE : keyFile.toString();
        String key = headerValue(
                source, keyFile == null ? invocation.environment().getOrDefault(source, "") : TextFile.read(keyFile));
        if (key.isEmpty()) {
            throw new BadInputException(
                    keyFile == null
                            ? "set " + KEY_VARIABLE + " to an agent's key, or give --key-file FILE"
                            : source + ": the file is empty; it should hold an agent's key");
        }
        return key;
    }

    private static String headerValue(String source, String text) {
        return OptionValues.read(source, text, field -> HttpFields.headerValue(text, field));
    }

    private void log(String text) {
        invocation.err().println("plangate connect: " + text);
    }
}
