package dev.plangate.inbound;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.http.HttpListener;
import dev.plangate.io.BufferBudget;
import dev.plangate.io.EventLoops;
import dev.plangate.protocol.Message;
import dev.plangate.protocol.RawJson;
import dev.plangate.protocol.RawObject;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import org.junit.jupiter.api.Test;

class KeptEventsTest {
    @Test
    void notificationsNeverCostAHostThatResumesItsQuestion() throws IOException {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (EventLoops loops = new EventLoops();
                HttpListener listener = new HttpListener(loops, new InetSocketAddress(loopback, 0), 1024, null)) {
            EventStream stream = new EventStream(loops.next(), "s", new BufferBudget(1 << 20, 1, 1).forResult());
            stream.send(
                            new Message.Request(RawJson.of(1), "roots/list", RawObject.EMPTY),
                            EventStream.Urgency.ESSENTIAL)
                    .join();
            for (int i = 1; i <= 300; i++) {
                stream.send(new Message.Notification("chatter/" + i, RawObject.EMPTY), EventStream.Urgency.DROPPABLE)
                        .join();
            }
            assertThat(stream.end().join()).isFalse();
            listener.serve(exchange -> stream.connect(exchange, 0, false));

            try (Socket host = new Socket(loopback, listener.address().getPort())) {
                host.setSoTimeout(10_000);
                host.getOutputStream().write("GET / HTTP/1.1\r\nConnection: close\r\n\r\n".getBytes(UTF_8));

                assertThat(new String(host.getInputStream().readAllBytes(), UTF_8))
                        .containsSubsequence("roots/list", "chatter/299", "chatter/300")
                        .doesNotContain("\"chatter/1\"");
            }
        }
    }

    @Test
    void aQuestionThatWasNeverSentReachesAHostWhoseIdIsFromBeforeARestart() throws IOException {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (EventLoops loops = new EventLoops();
                HttpListener listener = new HttpListener(loops, new InetSocketAddress(loopback, 0), 1024, null)) {
            EventStream stream = new EventStream(loops.next(), "s", new BufferBudget(1 << 20, 1, 1).forResult());
            Message question = new Message.Request(RawJson.of(1), "roots/list", RawObject.EMPTY);
            stream.send(question, EventStream.Urgency.ESSENTIAL).join();
            stream.end().join();
            listener.serve(exchange -> stream.connect(exchange, 50, false));

            try (Socket host = new Socket(loopback, listener.address().getPort())) {
                host.setSoTimeout(10_000);
                host.getOutputStream().write("GET / HTTP/1.1\r\nConnection: close\r\n\r\n".getBytes(UTF_8));
                assertThat(new String(host.getInputStream().readAllBytes(), UTF_8))
                        .containsOnlyOnce("roots/list");
            }
        }
    }
}
