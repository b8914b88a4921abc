package dev.plangate.telemetry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.LoggingEvent;
import ch.qos.logback.core.AppenderBase;
import dev.plangate.config.TelemetrySettings;
import dev.plangate.config.TelemetrySettings.Decisions;
import dev.plangate.config.TelemetrySettings.Format;
import dev.plangate.decision.Decision;
import dev.plangate.document.Json;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

class LogsTest {
    private final Logger logger = (Logger) LoggerFactory.getLogger("dev.plangate.decisions");
    private final List<String> messages = new CopyOnWriteArrayList<>();
    private volatile CompletableFuture<Void> readable = CompletableFuture.completedFuture(null);

    @BeforeEach
    void listen() {
        AppenderBase<ILoggingEvent> appender = new AppenderBase<>() {
            @Override
            protected void append(ILoggingEvent event) {
                messages.add(event.getFormattedMessage());
                readable.join();
            }
        };
        appender.start();
        logger.setLevel(Level.INFO);
        logger.setAdditive(false);
        logger.addAppender(appender);
    }

    @AfterEach
    void stopListening() {
        logger.detachAndStopAllAppenders();
    }

    private static Judged judged(String id, Decision decision, String... reasons) {
        return new Judged(id, decision, List.of(reasons), "builder", null, "files", "read\nfile");
    }

    @Test
    void theLogBeginsAsTextWithStackTraces() {
        Logger root = (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
        LoggingEvent plain = new LoggingEvent("", logger, Level.WARN, "{}%", null, new Object[] {100});
        LoggingEvent failed = new LoggingEvent("", logger, Level.ERROR, "no", new IllegalStateException("why"), null);

        assertThat(root.getAppender(LogSetup.APPENDER)).isNotNull();
        assertThat(new String(new TextLines().encode(plain), StandardCharsets.UTF_8))
                .matches("\\d{4}-\\d\\d-\\d\\dT[\\d:]{8}\\.\\d{3}(Z|[+-][\\d:]{5}) WARN  100%\n");
        assertThat(new String(new TextLines().encode(failed), StandardCharsets.UTF_8))
                .contains(" ERROR no\njava.lang.IllegalStateException: why\n\tat ");
    }

    @Test
    void anyTextStaysOneFieldOfOneAsciiLine() {
        String text = "a\"}\n{\"level\":\"ERROR\u2028\u001b[2J\u009b\u202e\ud800";
        LoggingEvent event =
                new LoggingEvent("", logger, Level.WARN, "{}", new IllegalStateException(text), new Object[] {text});

        String line = new String(new JsonLines().encode(event), StandardCharsets.UTF_8);

        assertThat(line).matches("[ -~]+\n");
        JsonNode json = Json.MAPPER.readTree(line);
        assertThat(json.path("message").asString()).isEqualTo(text);
        assertThat(json.path("level").asString()).isEqualTo("WARN");
        assertThat(json.path("exception").asString()).contains(text, "LogsTest");
        assertThat(Instant.parse(json.path("time").asString()).toEpochMilli()).isEqualTo(event.getTimeStamp());
    }

    @ParameterizedTest
    @CsvSource({"NONE, 0", "REFUSED, 2", "ALL, 3"})
    void theSettingChoosesWhichDecisionsGetALine(Decisions decisions, int lines) {
        Telemetry.adopt(new TelemetrySettings(Format.TEXT, decisions, null), "plangate");
        new Observation("tools/call").refused(judged("d1", Decision.DENY, "path_denied"));
        for (String outcome : List.of("outcome_unknown", "ok")) {
            Observation call = new Observation("tools/call");
            call.admitted(judged("d2", Decision.ALLOW));
            call.ended(outcome, !outcome.equals("ok"), 0);
        }
        await().until(() -> messages.size() >= lines);
        Telemetry.stop();

        assertThat(messages)
                .hasSize(lines)
                .allMatch(message -> message.contains("tools/call files/"))
                .noneMatch(message -> message.contains("\n"));
        assertThat(messages.stream().anyMatch(message -> message.endsWith("outcome ok")))
                .isEqualTo(decisions == Decisions.ALL);
    }

    @Test
    void aLogThatNobodyReadsDropsLinesAndCountsThem() {
        readable = new CompletableFuture<>();
        DecisionLog log = new DecisionLog();
        long before = dropped();
        DecisionLog.Line line = new DecisionLog.Line(judged("d", Decision.ALLOW), "tools/call", "ok", 0, null, null);

        // The first is being written, and the queue holds the next.
        log.add(line);
        await().until(() -> messages.size() == 1);
        for (int i = 0; i < DecisionLog.QUEUED_LINES + 5; i++) {
            log.add(line);
        }
        logger.setLevel(Level.OFF);
        readable.complete(null);
        log.close();

        assertThat(dropped() - before).isEqualTo(5);
    }

    private static long dropped() {
        AtomicLong dropped = new AtomicLong();
        Metrics.all().stream()
                .filter(metric -> metric.name().equals("plangate_log_lines_dropped_total"))
                .forEach(metric -> ((Metrics.Reading) metric).reader().accept((n, labels) -> dropped.set((long) n)));
        return dropped.get();
    }
}
