package dev.plangate.telemetry;

import dev.plangate.config.Transport;
import dev.plangate.protocol.Message;
import dev.plangate.protocol.RawObject;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Follows one request, for the metrics, its trace and the log. It belongs to the request's event loop, or to the worker
 * that the loop is waiting for. One that never began, as a notification's or that of a task's own call, still counts its decision.
 */
public final class Observation {
    private final String method;
    private long began;
    private TraceContext inHeaders = TraceContext.NONE;
    private RawObject params = RawObject.EMPTY;
    private @Nullable McpSpan span;
    private @Nullable Stage stage;
    private long entered;
    private long ownNanos;
    private long allNanos;
    private @Nullable Judged admitted;

    public Observation(String method) {
        this.method = RequestMetrics.knownMethod(method);
    }

    public void begin(Arrival arrival) {
        began = System.nanoTime();
        params = arrival.params();
        inHeaders = TraceContext.of(arrival.headers());
        RequestMetrics.began();
        Tracing tracing = Telemetry.tracing();
        if (tracing != null) {
            span = tracing.serve(method, arrival, TraceContext.of(params), inHeaders);
        }
    }

    /** The stage before it ends here. */
    public void enter(Stage next) {
        leaveStage();
        stage = next;
        if (span != null) {
            span.enter(next);
        }
    }

    public void refused(Judged judged) {
        decided(judged);
        conclude(judged, null, true);
    }

    public void admitted(Judged judged) {
        decided(judged);
        admitted = judged;
    }

    /** Passes the host's context on as it came, unless this request is being traced. */
    public Leg send(RawObject outgoing, Map<String, String> headers, Transport transport) {
        if (span == null || admitted == null) {
            return new Leg(inHeaders.addTo(outgoing), inHeaders.addTo(headers), null);
        }
        McpSpan client = span.client(admitted, outgoing, transport);
        TraceContext next = client.context(inHeaders.baggage());
        return new Leg(next.addTo(next.replaceIn(outgoing)), next.addTo(headers), client);
    }

    /** The admitted request's outcome is on record. With {@code fault}, the gateway has no result to give. */
    public void ended(String outcome, boolean fault, long serverNanos) {
        if (admitted != null) {
            RequestMetrics.ended(admitted, outcome, serverNanos);
            if (span != null) {
                span.outcome(outcome);
            }
            conclude(admitted, outcome, fault);
        }
    }

    /** Null for a request that the host cancelled. */
    public void answered(Message.@Nullable Response response) {
        RequestMetrics.answered(method, System.nanoTime() - began);
        if (span != null) {
            span.end(response, "cancelled");
        }
    }

    /** Also of a trace that the gateway does not record. */
    @Nullable
    String traceId() {
        if (span != null) {
            return span.traceId();
        }
        String inMeta = TraceContext.of(params).traceId();
        return inMeta != null ? inMeta : inHeaders.traceId();
    }

    private void decided(Judged judged) {
        RequestMetrics.decided(judged);
        if (span != null) {
            span.decided(judged);
        }
    }

    private void conclude(Judged judged, @Nullable String outcome, boolean refusedOrFault) {
        leaveStage();
        RequestMetrics.overhead(ownNanos);
        DecisionLog log = Telemetry.decisionLog(refusedOrFault);
        if (log != null) {
            log.add(new DecisionLog.Line(
                    judged, method, outcome, allNanos, traceId(), span == null ? null : span.spanId()));
        }
        // A round that the gateway makes is judged again, within the same request.
        stage = null;
        ownNanos = 0;
        allNanos = 0;
    }

    private void leaveStage() {
        long now = System.nanoTime();
        if (stage != null) {
            long took = now - entered;
            RequestMetrics.passed(stage, took);
            allNanos += took;
            ownNanos += stage.isOwn() ? took : 0;
        }
        entered = now;
    }
}
