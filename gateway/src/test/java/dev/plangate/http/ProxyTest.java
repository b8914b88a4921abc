package dev.plangate.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpHandler;
import dev.plangate.testing.Certificates;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import javax.net.ServerSocketFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Only the proxy knows where hidden.test is. */
class ProxyTest {
    private static final String SECURE = "url: 'https://hidden.test/mcp', tls: {ca: ca.crt}";
    private static final String PLAIN = "url: 'http://hidden.test/mcp?a=1'";

    private static Network network;
    private static Certificates authority;
    private static Map<String, Integer> ports;
    private LoopbackProxy proxy;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        network = new Network(folder);
        authority = new Certificates(folder, "ca");
        HttpHandler handler = exchange -> Network.answer(
                exchange, ("hello " + exchange.getRequestHeaders().keySet()).getBytes(UTF_8));
        int secure = network.https(authority.issue("server", "DNS:hidden.test,DNS:open.test"), null, handler);
        ports = Map.of(
                "hidden.test:443",
                secure,
                "wrong.test:443",
                secure,
                "http://hidden.test/mcp?a=1",
                network.http(handler));
        network.hosts.put("open.test", List.of("127.0.0.1"));
    }

    @BeforeEach
    void startProxy() throws IOException {
        proxy = new LoopbackProxy(ServerSocketFactory.getDefault(), ports);
    }

    @AfterEach
    void stopProxy() throws IOException {
        proxy.close();
    }

    @AfterAll
    static void stop() {
        network.close();
    }

    private static String get(String keys, String proxyUrl) throws IOException {
        return network.get(network.pool(keys, Map.of("HTTPS_PROXY", proxyUrl, "http_proxy", proxyUrl)));
    }

    @Test
    void httpsIsTunnelledByNameAndStillVerified() throws IOException {
        assertThat(get(SECURE, "")).contains("hidden.test does not resolve");
        assertThat(get(SECURE, proxy.address())).startsWith("hello");
        assertThat(proxy.heads).singleElement().asString().startsWith("CONNECT hidden.test:443 ");
        assertThat(get(SECURE.replace("hidden", "wrong"), proxy.address())).contains("another name");
    }

    @Test
    void httpIsSentWithItsWholeUrl() throws IOException {
        assertThat(get(PLAIN, proxy.address())).startsWith("hello");
        assertThat(proxy.heads).singleElement().asString().startsWith("GET http://hidden.test/mcp?a=1 ");
    }

    @ParameterizedTest
    @ValueSource(strings = {SECURE, PLAIN})
    void credentialsGoToTheProxyAndIntoNoMessage(String server) throws IOException {
        proxy.requiredHeader = "Proxy-Authorization: Basic "
                + Base64.getEncoder().encodeToString("corp\\me:p@ss+w:rd".getBytes(UTF_8));

        assertThat(get(server, "http://corp%5Cme:p%40ss+w:rd@" + proxy.address()))
                .startsWith("hello");
        assertThat(get(server, "http://" + proxy.address())).contains("wants a user and password");
        assertThat(get(server, "http://someone:guess@" + proxy.address()))
                .contains("refused the user and password")
                .doesNotContain("someone", "guess");
    }

    @Test
    void aTunnelKeepsTheProxysCredentialsFromTheServer() throws IOException {
        assertThat(get(SECURE, "me:secret@" + proxy.address()))
                .startsWith("hello")
                .doesNotContainIgnoringCase("proxy");
    }

    @Test
    void aRefusalNamesTheProxyAndTheWayRoundIt() throws IOException {
        String open = "url: 'https://open.test:%d/', tls: {ca: ca.crt}".formatted(ports.get("hidden.test:443"));

        assertThat(get(open, proxy.address())).contains(proxy.address(), "(403 Forbidden)", "proxy: none");
        assertThat(get(open + ", proxy: none", proxy.address())).startsWith("hello");
        assertThat(network.get(network.pool(open, Map.of("https_proxy", proxy.address(), "NO_PROXY", ".test"))))
                .startsWith("hello");
        assertThat(proxy.heads).hasSize(1);
    }

    @Test
    void aServersOwnProxyOverridesTheVariables() throws IOException {
        assertThat(get(SECURE, "nowhere.test:1")).contains("the proxy's name nowhere.test does not resolve");
        assertThat(get(SECURE + ", proxy: '" + proxy.address() + "'", "nowhere.test:1"))
                .startsWith("hello");
    }

    @Test
    void aProxyThatIsDownIsNamed() throws IOException {
        proxy.close();

        assertThat(get(SECURE, "me:secret@" + proxy.address()))
                .contains("the proxy http://" + proxy.address() + " cannot be reached")
                .doesNotContain("secret");
    }

    @Test
    void aProxyMaySpeakTlsItself() throws IOException {
        ServerSocketFactory sockets = Network.serverContext(authority.issue("proxy", "IP:127.0.0.1"), null)
                .getServerSocketFactory();
        try (LoopbackProxy secure = new LoopbackProxy(sockets, ports)) {
            assertThat(get(PLAIN, "https://" + secure.address()))
                    .contains("TLS with the proxy", "no trusted authority");
            assertThat(secure.heads).isEmpty();
            assertThat(get(SECURE, "https://" + secure.address())).startsWith("hello");
        }
    }
}
