package dev.plangate.telemetry;

import ch.qos.logback.classic.ClassicConstants;
import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.spi.ContextAwareBase;

/** The log's first set-up, which Logback finds as a service. It is code because XML costs every start 500 classes. */
public final class LogSetup extends ContextAwareBase implements Configurator {
    static final String APPENDER = "stderr";

    static boolean isReplacedByOperator() {
        return System.getProperty(ClassicConstants.CONFIG_FILE_PROPERTY) != null;
    }

    @Override
    public ExecutionStatus configure(LoggerContext loggers) {
        if (isReplacedByOperator()) {
            return ExecutionStatus.INVOKE_NEXT_IF_ANY;
        }
        ConsoleAppender<ILoggingEvent> appender = new ConsoleAppender<>();
        appender.setContext(loggers);
        appender.setName(APPENDER);
        // Standard output belongs to each command's own result.
        appender.setTarget("System.err");
        appender.setEncoder(new TextLines());
        appender.start();
        Logger root = loggers.getLogger(Logger.ROOT_LOGGER_NAME);
        root.setLevel(Level.WARN);
        root.addAppender(appender);
        loggers.getLogger("dev.plangate").setLevel(Level.toLevel(System.getenv("PLANGATE_LOG"), Level.INFO));
        return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
    }
}
