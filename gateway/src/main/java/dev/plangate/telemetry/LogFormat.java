package dev.plangate.telemetry;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.OutputStreamAppender;
import ch.qos.logback.core.encoder.Encoder;
import dev.plangate.config.TelemetrySettings.Format;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.slf4j.bridge.SLF4JBridgeHandler;

/** Turns the log on standard error into JSON, and back. An operator's own Logback configuration is left alone. */
final class LogFormat {
    /** The encoder of the text format, while the other is in its place. */
    private @Nullable Encoder<ILoggingEvent> text;

    void use(Format format) {
        if (LogSetup.isReplacedByOperator()
                || !(LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME) instanceof Logger root)
                || !(root.getAppender(LogSetup.APPENDER) instanceof OutputStreamAppender<ILoggingEvent> appender)) {
            return;
        }
        if (format == Format.JSON && text == null) {
            text = appender.getEncoder();
            appender.setEncoder(new JsonLines());
            // Libraries that log through the JDK, and threads that die, would still write plain text.
            SLF4JBridgeHandler.removeHandlersForRootLogger();
            SLF4JBridgeHandler.install();
            Thread.setDefaultUncaughtExceptionHandler(
                    (thread, failure) -> root.error("The thread {} failed", thread.getName(), failure));
        } else if (format == Format.TEXT && text != null) {
            appender.setEncoder(text);
            text = null;
        }
    }
}
