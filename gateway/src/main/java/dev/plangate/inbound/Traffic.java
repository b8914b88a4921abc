package dev.plangate.inbound;

import dev.plangate.config.OverloadSettings;
import dev.plangate.http.Exchange;
import dev.plangate.telemetry.Shed;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Counts the POSTs under way, to shed overload and to let them finish when the gateway stops. A call runs on after its
 * host has left, so connections alone do not bound them.
 */
public final class Traffic {
    public static final Duration TICK = Duration.ofMillis(250);

    private final Shares shares = new Shares();
    private final ShedLog shedLog;
    private volatile OverloadSettings settings;
    private volatile Map<Shares.Outcome, Rejection> refusals;
    private volatile Duration lag = Duration.ZERO;
    private volatile boolean leaving;
    private volatile boolean stopping;

    public Traffic(OverloadSettings settings, ShedLog shedLog) {
        this.shedLog = shedLog;
        this.settings = settings;
        this.refusals = refusalsAt(settings.requests());
    }

    public void adopt(OverloadSettings next) {
        settings = next;
        refusals = refusalsAt(next.requests());
    }

    /** Call it once every {@link #TICK}, with how long work now waits for an event loop. */
    public void tick(Duration lag) {
        this.lag = lag;
        shares.tick(lag.compareTo(settings.lag()) > 0);
    }

    /** Turns readiness off, and goes on serving. */
    public void announceLeaving() {
        leaving = true;
    }

    public void stopTaking() {
        leaving = true;
        stopping = true;
    }

    public int underWay() {
        return shares.underWay();
    }

    /** As of the last tick. */
    public Duration lag() {
        return lag;
    }

    boolean isLeaving() {
        return leaving;
    }

    boolean isStopping() {
        return stopping;
    }

    /** Null when the request may come in, and must then {@link #leave}. Otherwise why it may not. */
    @Nullable
    Rejection enter(String agent) {
        Shares.Outcome outcome = shares.enter(agent, settings.requests());
        // Asked after counting, so that a stop either sees this request or is seen by it.
        if (stopping) {
            if (outcome == Shares.Outcome.ADMITTED) {
                leave(agent);
            }
            return Rejection.busy(HttpResponseStatus.SERVICE_UNAVAILABLE, Shed.STOPPING, "the gateway is stopping");
        }
        return outcome == Shares.Outcome.ADMITTED ? null : refusals.get(outcome);
    }

    /** Sends a known agent's rejection, which is counted for the audit log if it was for want of room. */
    void turnAway(Exchange exchange, String agent, Rejection rejection) {
        Shed cause = rejection.shed();
        if (cause != null) {
            shedLog.count(agent, cause);
        }
        rejection.send(exchange);
    }

    void leave(String agent) {
        shares.leave(agent);
    }

    /** Made ahead, since a refusal must cost far less than the call that it spares. */
    private static Map<Shares.Outcome, Rejection> refusalsAt(int capacity) {
        return Map.of(
                Shares.Outcome.FULL,
                Rejection.busy(
                        HttpResponseStatus.SERVICE_UNAVAILABLE,
                        Shed.FULL,
                        "the gateway has " + capacity + " requests under way (overload.requests)"),
                Shares.Outcome.NO_ROOM_FOR_AGENT,
                Rejection.busy(
                        HttpResponseStatus.TOO_MANY_REQUESTS,
                        Shed.AGENT_SHARE,
                        "this agent's requests under way fill its share of overload.requests (" + capacity + ")"),
                Shares.Outcome.AGENT_TOO_FAST,
                Rejection.busy(
                        HttpResponseStatus.TOO_MANY_REQUESTS,
                        Shed.AGENT_PACE,
                        "the gateway is behind by more than overload.lag, and this agent is sending the most"));
    }
}
