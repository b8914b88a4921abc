package dev.plangate.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReplicasTest {
    private static final List<String> BOTH = List.of("127.0.0.1", "127.0.0.2");
    private static final List<String> REVERSED = List.of("127.0.0.2", "127.0.0.1");

    private Network network;
    private HttpServer first;
    private String server;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        network = new Network(folder);
        first = replica("127.0.0.1", 0);
        replica("127.0.0.2", first.getAddress().getPort());
        network.hosts.put("replicas.test", BOTH);
        server = "url: http://replicas.test:" + first.getAddress().getPort();
    }

    @AfterEach
    void stop() {
        network.close();
    }

    /** It keeps no connection open, so that each request has to find it again. */
    private HttpServer replica(String address, int port) throws IOException {
        return network.http(address, port, exchange -> {
            exchange.getResponseHeaders().set("Connection", "close");
            Network.answer(exchange, address.getBytes(UTF_8));
        });
    }

    @Test
    void poolsTakeTurnsAndStayThoughTheNameServerRotates() throws IOException {
        List<ConnectionPool> pools = new ArrayList<>();
        List<String> chosen = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            network.hosts.put("replicas.test", i % 2 == 0 ? BOTH : REVERSED);
            pools.add(network.pool(server));
            chosen.add(network.get(pools.get(i)));
        }
        assertThat(chosen).containsExactly("127.0.0.1", "127.0.0.2", "127.0.0.1", "127.0.0.2");

        for (List<String> answer : List.of(BOTH, REVERSED, List.of("127.0.0.2"))) {
            network.hosts.put("replicas.test", answer);
            assertThat(pools).map(network::get).isEqualTo(chosen);
        }
    }

    @Test
    void aPoolsFirstRequestsAgreeWhenTheyRace() throws IOException {
        ConnectionPool pool = network.pool(server);

        assertThat(Stream.generate(() -> network.send(pool, new Network.Reader(100)))
                        .limit(8)
                        .toList())
                .map(Network.Reader::outcome)
                .containsOnly("127.0.0.1");
    }

    @Test
    void aPoolMovesOnlyWhenItsReplicaIsGoneAndThenStays() throws IOException {
        ConnectionPool pool = network.pool(server);
        int port = first.getAddress().getPort();
        assertThat(network.get(pool)).isEqualTo("127.0.0.1");

        first.stop(0);
        assertThat(network.get(pool)).isEqualTo("127.0.0.2");

        replica("127.0.0.1", port);
        assertThat(network.get(pool)).isEqualTo("127.0.0.2");
    }
}
