package dev.plangate.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpHandler;
import dev.plangate.config.Route;
import dev.plangate.io.BodyTooLargeException;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class OneRequestTest {
    private static final Duration LONG = Duration.ofMinutes(1);

    /** Sends a head, and never the body that it announces. */
    private static final HttpHandler STALLING = exchange -> {
        exchange.sendResponseHeaders(404, 9);
        exchange.getResponseBody().flush();
    };

    @AutoClose
    private final Network network = new Network(Path.of("unused"));

    @Test
    void aBodyIsGatheredUpToItsLimit() throws IOException {
        OneRequest fitting = to(Network.saying("four"), 4);
        assertThat(fitting.wasSent()).isFalse();
        assertThat(get(fitting, LONG).body().text()).isEqualTo("four");
        assertThat(fitting.wasSent()).isTrue();

        assertThatThrownBy(() -> get(to(Network.saying("four"), 3), LONG))
                .hasCauseInstanceOf(BodyTooLargeException.class);
    }

    @Test
    void onlyABodyThatIsWantedIsWaitedFor() throws IOException {
        assertThat(get(to(STALLING, 9).readingBodyIf(status -> status == 200), LONG)
                        .status())
                .isEqualTo(404);

        assertThatThrownBy(() -> get(to(STALLING, 9), Duration.ofMillis(100)))
                .hasCauseInstanceOf(TimeoutException.class);
    }

    private OneRequest to(HttpHandler server, int largestBody) throws IOException {
        URI url = URI.create("http://127.0.0.1:" + network.http(server) + "/");
        return new OneRequest(network.connector, network.loops.next(), url, Route.direct(url), largestBody);
    }

    private static OneRequest.Response get(OneRequest request, Duration timeout) {
        return request.send(HttpMethod.GET, new DefaultHttpHeaders(), new byte[0], timeout)
                .join();
    }
}
