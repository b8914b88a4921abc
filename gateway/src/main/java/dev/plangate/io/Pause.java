package dev.plangate.io;

import java.time.Duration;
import java.time.Instant;

/**
 * A wait by the calendar's clock, before a chore or a retry. A clock that is set back to before its start ends it, or
 * the chore would stand still for as long as the jump.
 */
public record Pause(Instant from, Instant until) {
    public static final Pause NONE = new Pause(Instant.MIN, Instant.MIN);
    public static final Pause ENDLESS = new Pause(Instant.MIN, Instant.MAX);

    public static Pause of(Instant now, Duration length) {
        return new Pause(now, now.plus(length));
    }

    public boolean lastsAt(Instant now) {
        return !now.isBefore(from) && now.isBefore(until);
    }
}
