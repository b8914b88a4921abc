package dev.plangate.testing;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import dev.plangate.app.Gateway;
import dev.plangate.app.Reloader;
import dev.plangate.cli.Main;
import dev.plangate.config.Configuration;
import dev.plangate.config.ConfigurationSource;
import dev.plangate.config.SigningKeys;
import dev.plangate.document.Field;
import dev.plangate.document.Json;
import dev.plangate.plan.PlanDraft;
import dev.plangate.plan.PlanLimits;
import dev.plangate.plan.PlanSigner;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/** A whole gateway in this process, with its store in a folder, on the test's clock. For one thread. */
public final class LocalGateway implements AutoCloseable {
    public record Reply(int status, JsonNode body) {}

    private final Path file;
    private final Clock clock;
    private Gateway gateway;
    private Reloader reloader;
    private PlanSigner signer;
    private HttpWire console;
    private int starts;

    public LocalGateway(Path folder, String yaml, Clock clock) {
        this.file = folder.resolve("plangate.yaml");
        this.clock = clock;
        save(yaml);
        start();
    }

    /** Stops as on a signal, and starts on the same store. */
    public void restart() {
        close();
        start();
    }

    /** Returns once the new rules stand, which only the log tells. */
    public void reload(String yaml) {
        CompletableFuture<String> logged = new CompletableFuture<>();
        AppenderBase<ILoggingEvent> listener = new AppenderBase<>() {
            @Override
            protected void append(ILoggingEvent event) {
                logged.complete(event.getFormattedMessage());
            }
        };
        listener.start();
        Logger log = (Logger) LoggerFactory.getLogger(Reloader.class);
        log.setLevel(Level.INFO);
        log.setAdditive(false);
        log.addAppender(listener);
        try {
            save(yaml);
            reloader.request();
            assertThat(logged.orTimeout(HttpWire.PATIENCE_MILLIS, TimeUnit.MILLISECONDS)
                            .join())
                    .startsWith("Reloaded");
        } finally {
            log.detachAppender(listener);
            log.setAdditive(true);
            log.setLevel(null);
        }
    }

    public PlanSigner.Issued sign(JsonNode plan, String agent, String approver) {
        return signer.sign(PlanDraft.read(Field.root(plan), PlanLimits.DEFAULT), agent, approver, clock.instant());
    }

    /** A request under {@code /api/v1} with a person's key: a POST, or with no body a GET. */
    public Reply api(String key, String path, @Nullable JsonNode body) {
        console.request(
                body == null ? "GET" : "POST",
                "/api/v1" + path,
                Map.of("Authorization", "Bearer " + key),
                body == null ? "" : Json.text(body));
        HttpWire.Head head = console.head();
        return new Reply(head.status(), Json.parse(console.body(head)));
    }

    /** The value of a metric that has no labels. */
    public double metric(String name) {
        try (HttpWire ops = HttpWire.to(gateway.opsUrl())) {
            ops.request("GET", "/metrics", Map.of(), "");
            return ops.body(ops.head())
                    .lines()
                    .filter(line -> line.startsWith(name + " "))
                    .mapToDouble(line -> Double.parseDouble(line.substring(name.length())))
                    .findFirst()
                    .orElseThrow();
        }
    }

    /** What {@code plangate audit COMMAND} prints. It must succeed. */
    public String audit(String command) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        int status = Main.run(new String[] {"audit", command, "-c", file.toString()}, Map.of(), out, out);
        String printed = out.toString(StandardCharsets.UTF_8);
        assertThat(status).withFailMessage(() -> printed).isZero();
        return printed;
    }

    @Override
    public void close() {
        console.close();
        gateway.close();
    }

    HttpWire connect() {
        return HttpWire.to(gateway.mcpUrl());
    }

    int starts() {
        return starts;
    }

    private void start() {
        ConfigurationSource source = new ConfigurationSource(file, Map.of());
        Configuration configuration = source.read();
        gateway = Gateway.start(configuration, Map.of(), clock);
        reloader = gateway.reloadFrom(source);
        signer = new PlanSigner(configuration.name(), SigningKeys.load(configuration.signingKey()));
        console = HttpWire.to(gateway.consoleUrl());
        starts++;
    }

    private void save(String yaml) {
        try {
            Files.writeString(file, yaml);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
