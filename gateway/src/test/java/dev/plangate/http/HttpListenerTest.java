package dev.plangate.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.plangate.io.Body;
import dev.plangate.io.BufferBudget;
import dev.plangate.io.EventLoops;
import dev.plangate.io.Futures;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HttpListenerTest {
    private static final String LAST = "POST /last HTTP/1.1\r\nConnection: close\r\nContent-Length: 3\r\n\r\nend";

    private final EventLoops loops = new EventLoops();
    private final BufferBudget budget = new BufferBudget(1000, 10, 10);
    private final List<String> served = new CopyOnWriteArrayList<>();
    private HttpListener listener;

    @BeforeEach
    void listen() throws IOException {
        listener = new HttpListener(loops, new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 256, null);
        listener.serve(exchange -> Futures.then(
                exchange.readBody(new Body(10, budget.forRequestOf("a"))),
                body -> {
                    body.close();
                    served.add(body.text());
                    Runnable echo = () -> exchange.respondText(HttpResponseStatus.OK, "got " + body.text());
                    if (exchange.path().equals("/slow")) {
                        EventLoops.after(exchange.loop(), Duration.ofMillis(50), echo);
                    } else {
                        echo.run();
                    }
                },
                failure -> exchange.respond(HttpResponseStatus.REQUEST_ENTITY_TOO_LARGE)));
    }

    @AfterEach
    void stop() {
        listener.close();
        loops.close();
        assertThat(budget.used()).isZero();
    }

    private Socket connect(String sent) throws IOException {
        Socket socket =
                new Socket(listener.address().getAddress(), listener.address().getPort());
        socket.setSoTimeout(10_000);
        socket.getOutputStream().write(sent.getBytes(UTF_8));
        return socket;
    }

    private String talk(String sent) throws IOException {
        try (Socket socket = connect(sent)) {
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }

    @Test
    void answersPipelinedRequestsInOrder() throws IOException {
        String quick = "POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n1\r\nb\r\n1\r\nc\r\n0\r\n\r\n";

        assertThat(talk("POST /slow HTTP/1.1\r\nContent-Length: 1\r\n\r\na" + quick.repeat(100) + LAST))
                .containsSubsequence("got a", "got bc", "got end");
        assertThat(served).hasSize(102);
    }

    @Test
    void aDeferredRequestKeepsItsBodyAndItsPlaceInLine() throws IOException {
        listener.close();
        listener = new HttpListener(loops, new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 256, null);
        listener.serve(exchange -> exchange.defer(Futures.done(), () -> {
            if (exchange.path().equals("/refused")) {
                exchange.respond(HttpResponseStatus.UNAUTHORIZED);
                return;
            }
            Futures.then(
                    exchange.readBody(new Body(10, budget.forRequestOf("a"))),
                    body -> {
                        body.close();
                        exchange.respondText(HttpResponseStatus.OK, "got " + body.text());
                    },
                    failure -> exchange.abort());
        }));
        String chunked = "POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n1\r\nb\r\n1\r\nc\r\n0\r\n\r\n";

        assertThat(talk(chunked + "POST /refused HTTP/1.1\r\nContent-Length: 1\r\n\r\nx" + LAST))
                .containsSubsequence("got bc", "401", "got end")
                .doesNotContain("got x");
    }

    @Test
    void skipsARefusedBodyAndServesTheNextRequest() throws IOException {
        String smuggled = "POST / HTTP/1.1\r\nContent-Length: 1\r\n\r\nx";

        assertThat(talk("POST / HTTP/1.1\r\nContent-Length: " + smuggled.length() + "\r\n\r\n" + smuggled + LAST))
                .containsSubsequence("413", "got end");
        assertThat(served).containsExactly("end");
    }

    @Test
    void servesTheNextRequestAfterAnAnswerThatOvertookItsBody() throws IOException {
        listener.close();
        listener = new HttpListener(loops, new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 256, null);
        listener.serve(exchange -> {
            Futures.then(exchange.readBody(new Body(10, budget.forRequestOf("a"))), Body::close, failure -> {});
            exchange.respondText(HttpResponseStatus.OK, "early " + exchange.path());
        });

        try (Socket socket = connect("POST /first HTTP/1.1\r\nContent-Length: 2\r\n\r\na")) {
            assertThat(socket.getInputStream().readNBytes(12)).asString(UTF_8).isEqualTo("HTTP/1.1 200");
            socket.getOutputStream().write(("b" + LAST).getBytes(UTF_8));

            assertThat(socket.getInputStream().readAllBytes())
                    .asString(UTF_8)
                    .containsSubsequence("early /first", "early /last");
        }
    }

    @Test
    void refusesAnAnnouncedBodyWithoutAskingForIt() throws IOException {
        assertThat(talk("POST / HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 11\r\n\r\n"))
                .startsWith("HTTP/1.1 413");
        assertThat(talk("POST / HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 1\r\n\r\nx" + LAST))
                .containsSubsequence("100 Continue", "got x", "got end");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Content-Length: 5\r\nTransfer-Encoding: chunked",
                "Content-Length: 5\r\nContent-Length: 6",
                "Transfer-Encoding: gzip, chunked",
                "Content-Length: -5",
                "Content-Length : 5"
            })
    void refusesAmbiguousFramingAndHangsUp(String headers) throws IOException {
        assertThat(talk("POST / HTTP/1.1\r\n" + headers + "\r\n\r\n0\r\n\r\n" + LAST))
                .startsWith("HTTP/1.1 400");
        assertThat(served).isEmpty();
    }

    @Test
    void statesTheLimitOnHeaders() throws IOException {
        assertThat(talk("GET / HTTP/1.1\r\nX: " + "x".repeat(300) + "\r\n\r\n"))
                .startsWith("HTTP/1.1 431")
                .contains("limits.header_bytes (256)");
    }

    @Test
    void givesBackTheMemoryOfAHostThatLeavesMidBody() throws IOException {
        Socket socket = connect("POST / HTTP/1.1\r\nContent-Length: 9\r\n\r\nhalf");
        await().until(() -> budget.used() > 0);
        socket.close();
        await().until(() -> budget.used() == 0);
        assertThat(served).isEmpty();
    }

    @Test
    void aStreamForHttp10EndsWithItsConnectionAndHasNoChunks() throws IOException {
        listener.serve(exchange -> {
            // As the answer of another replica has it.
            exchange.responseHeaders().set("transfer-encoding", "chunked");
            exchange.beginStream("text/event-stream");
            exchange.write("data: 1\n\n".getBytes(UTF_8));
            Futures.logFailure(exchange.endStream(), "Ending");
        });

        assertThat(talk("GET / HTTP/1.0\r\nConnection: keep-alive\r\n\r\n"))
                .doesNotContain("chunked")
                .endsWith("\r\n\r\ndata: 1\n\n");
        assertThat(talk(LAST)).contains("chunked").endsWith("0\r\n\r\n");
    }

    @Test
    void http10HasNoChunkedBodies() throws IOException {
        assertThat(talk("POST / HTTP/1.0\r\nTransfer-Encoding: chunked\r\n\r\n1\r\nb\r\n0\r\n\r\n"))
                .startsWith("HTTP/1.1 400");
        assertThat(talk("POST / HTTP/1.0\r\nContent-Length: 1\r\n\r\nc")).startsWith("HTTP/1.1 200");
        assertThat(served).containsExactly("c");
    }

    @Test
    void refusesTwoHosts() throws IOException {
        assertThat(talk("GET / HTTP/1.1\r\nHost: a\r\nHost: b\r\n\r\n" + LAST)).startsWith("HTTP/1.1 400");
        assertThat(served).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "http://named:81/mcp?a=b, named:81 /mcp?a=b",
        "HTTPS://[::1]?a=/b, [::1] /?a=/b",
        "http://named, named /",
        "/http://named/, header /http://named/",
        "http://user@named/mcp, header http://user@named/mcp"
    })
    void aWholeUrlNamesTheHostAndThePath(String target, String seen) throws IOException {
        listener.serve(exchange ->
                exchange.respondText(HttpResponseStatus.OK, exchange.header("host") + " " + exchange.target()));

        assertThat(talk("GET " + target + " HTTP/1.1\r\nHost: header\r\nConnection: close\r\n\r\n"))
                .endsWith("\r\n" + seen + "\n");
    }

    @Test
    void anAnswerIsDated() throws IOException {
        assertThat(talk(LAST)).containsPattern("\r\ndate: \\w{3}, \\d\\d \\w{3} \\d{4} [\\d:]{8} GMT\r\n");
    }

    @Test
    void anInterimAnswerDoesNotCostARequestItsBodyWhenHeadIsNext() throws IOException {
        assertThat(talk("POST /slow HTTP/1.1\r\nContent-Length: 1\r\n\r\na"
                        + "POST / HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 1\r\n\r\nx"
                        + "HEAD / HTTP/1.1\r\nConnection: close\r\n\r\n"))
                .containsSubsequence("got a", "100 Continue", "got x")
                .endsWith("\r\n\r\n");
    }
}
