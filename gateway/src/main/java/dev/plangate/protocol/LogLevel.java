package dev.plangate.protocol;

import dev.plangate.document.WireNames;
import org.jspecify.annotations.Nullable;

/** The levels of MCP's log messages, least severe first. */
public enum LogLevel {
    DEBUG,
    INFO,
    NOTICE,
    WARNING,
    ERROR,
    CRITICAL,
    ALERT,
    EMERGENCY;

    public static @Nullable LogLevel of(@Nullable String name) {
        return name == null ? null : WireNames.parse(LogLevel.class, name).orElse(null);
    }

    /** Whether a host that asked for this level wants the message. One of an unknown level is not held back. */
    public boolean admits(RawObject logMessage) {
        LogLevel level = of(logMessage.string("level"));
        return level == null || level.compareTo(this) >= 0;
    }
}
