package dev.plangate.upstream;

import dev.plangate.protocol.LogLevel;
import org.jspecify.annotations.Nullable;

/**
 * The host on whose behalf a server is used.
 *
 * @param session the host's session, or its run
 * @param stateless whether the host speaks the stateless revision
 * @param logLevel the least severe messages that it asked for, if it did
 * @param betweenCalls the way to it when none of its requests is running; null when there is none
 */
public record Client(
        String agent,
        String session,
        boolean stateless,
        Profile profile,
        @Nullable LogLevel logLevel,
        @Nullable Audience betweenCalls) {}
