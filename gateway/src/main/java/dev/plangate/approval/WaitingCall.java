package dev.plangate.approval;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An item of the queue, as the console shows it.
 *
 * @param arguments the whole arguments, as JSON. Null when a list had no room for them, so that the item must be
 *     fetched alone; and when they were sealed under another signing key.
 */
public record WaitingCall(
        String id,
        Prompt prompt,
        String session,
        Instant created,
        Instant expires,
        int argumentBytes,
        @Nullable String arguments) {}
