package dev.plangate.inbound;

import dev.plangate.gate.Answer;
import dev.plangate.http.Exchange;
import dev.plangate.io.Futures;
import dev.plangate.protocol.JsonPart;
import dev.plangate.protocol.Mcp;
import dev.plangate.protocol.Message;
import dev.plangate.protocol.RawArray;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Writes the answers to one POST. They go as plain JSON, unless something must reach the host first, such as progress
 * or a sign of life; then they follow it as events. It belongs to the exchange's loop.
 */
final class Responder {
    /** Ticks belong to the connection, so one may fall on a request that has only just come. */
    private static final long QUICK_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final long began = System.nanoTime();
    private final Exchange exchange;
    private final RequestHead head;
    private final boolean batch;
    private final List<Answer> answers = new ArrayList<>(1);
    private final CompletableFuture<Void> done = new CompletableFuture<>();
    private int sent;
    private int awaited;

    Responder(Exchange exchange, RequestHead head, boolean batch, int awaited) {
        this.exchange = exchange;
        this.head = head;
        this.batch = batch;
        this.awaited = awaited;
        exchange.everyTick(() -> {
            if (!done.isDone() && System.nanoTime() - began > QUICK_NANOS && head.accepts(Mcp.EVENT_STREAM)) {
                EventStream.keepAlive(exchange);
                sendAsEvents();
            }
        });
    }

    /** Completes when the last answer has been written, or could not be. */
    CompletableFuture<Void> done() {
        return done;
    }

    void tell(Message notification) {
        if (awaited > 0 && (exchange.isStreaming() || head.accepts(Mcp.EVENT_STREAM))) {
            EventStream.offer(exchange, notification);
        }
    }

    void answer(Answer answer) {
        answers.add(answer);
        if (exchange.isStreaming()) {
            sendAsEvents();
        }
        if (--awaited == 0) {
            Futures.then(finish(), this::settle, failure -> settle(false));
        }
    }

    private CompletableFuture<Boolean> finish() {
        List<JsonPart> responses = new ArrayList<>(answers.size());
        for (Answer answer : answers) {
            if (answer.response() != null) {
                responses.add(answer.response().toJson());
            }
        }
        // A cancelled request gets no response, which only a stream can say.
        if (exchange.isStreaming() || responses.isEmpty() || !head.accepts(Mcp.JSON)) {
            exchange.beginStream(Mcp.EVENT_STREAM);
            sendAsEvents();
            return exchange.endStream();
        }
        JsonPart whole = batch ? new RawArray(responses) : responses.get(0);
        return exchange.deliver(HttpResponseStatus.OK, Mcp.JSON, whole.toBytes());
    }

    private void sendAsEvents() {
        for (; sent < answers.size(); sent++) {
            Message.Response response = answers.get(sent).response();
            if (response != null) {
                EventStream.send(exchange, response.toBytes());
            }
        }
    }

    private void settle(boolean written) {
        answers.forEach(answer -> answer.settle().accept(written));
        done.complete(null);
    }
}
