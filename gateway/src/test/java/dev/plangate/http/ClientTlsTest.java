package dev.plangate.http;

import static dev.plangate.http.Network.saying;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpsExchange;
import dev.plangate.config.CertificateFiles;
import dev.plangate.config.Transport;
import dev.plangate.testing.Certificates;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClientTlsTest {
    private static final HttpHandler NAMES_THE_CLIENT = exchange -> Network.answer(
            exchange,
            ((HttpsExchange) exchange)
                    .getSSLSession()
                    .getPeerPrincipal()
                    .getName()
                    .getBytes(UTF_8));

    private static Network network;
    private static Certificates authority;
    private static CertificateFiles server;
    private static int port;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        network = new Network(folder);
        authority = new Certificates(folder, "ca");
        authority.issue("gateway", "DNS:gateway.test");
        new Certificates(folder, "other-ca").issue("stranger", "DNS:gateway.test");
        server = authority.issue("server", "DNS:mcp.test");
        port = network.https(server, null, saying("hello"));
        network.hosts.put("mcp.test", List.of("127.0.0.1"));
        network.hosts.put("alias.test", List.of("127.0.0.1"));
    }

    @AfterAll
    static void stop() {
        network.close();
    }

    private static String get(String host, int serverPort, String tls) throws IOException {
        return network.get(network.pool("url: 'https://%s:%d/', tls: {%s}".formatted(host, serverPort, tls)));
    }

    @Test
    void aPrivateAuthorityIsTrustedOnlyWhenNamed() throws IOException {
        assertThat(get("mcp.test", port, "ca: ca.crt")).isEqualTo("hello");
        assertThat(get("mcp.test", port, "")).contains("no trusted authority", "set tls.ca");
        assertThat(get("mcp.test", port, "ca: other-ca.crt")).contains("no trusted authority", "set tls.ca");
    }

    @Test
    void theNameIsAlwaysVerified() throws IOException {
        assertThat(get("alias.test", port, "ca: ca.crt")).contains("alias.test", "another name", "tls.server_name");
        assertThat(get("127.0.0.1", port, "ca: ca.crt")).contains("another name");
        assertThat(get("127.0.0.1", port, "ca: server.crt")).contains("another name");
        assertThat(get("127.0.0.1", port, "ca: ca.crt, server_name: mcp.test")).isEqualTo("hello");
        assertThat(get("mcp.test", port, "ca: ca.crt, server_name: alias.test")).contains("another name");
    }

    @Test
    void anExpiredCertificateIsRefused() throws IOException {
        int old = network.https(authority.issue("old", "DNS:mcp.test", Certificates.P256, 0), null, saying("hello"));

        assertThat(get("mcp.test", old, "ca: ca.crt")).contains("has expired");
    }

    @Test
    void aClientCertificateIsShownToItsOwnOriginAlone() throws IOException {
        int strict = network.https(server, authority.ca(), NAMES_THE_CLIENT);
        int elsewhere = network.https(server, authority.ca(), NAMES_THE_CLIENT);
        Transport.Http configured = network.configure(
                "url: 'https://mcp.test:%d/', tls: {ca: ca.crt, certificate: gateway.crt, key: gateway.key}"
                        .formatted(strict),
                Map.of());

        assertThat(List.of(strict, elsewhere))
                .map(to -> URI.create("https://mcp.test:" + to + "/moved"))
                .map(url -> network.get(new ConnectionPool(network.connector, url, configured.route())))
                .satisfiesExactly(
                        own -> assertThat(own).isEqualTo("CN=gateway"),
                        other -> assertThat(other).startsWith("failed"));
    }

    @Test
    void aServerThatWantsAClientCertificateGetsItsAdvice() throws IOException {
        int strict = network.https(server, authority.ca(), NAMES_THE_CLIENT);

        assertThat(get("mcp.test", strict, "ca: ca.crt")).contains("set tls.certificate and tls.key");
        assertThat(get("mcp.test", strict, "ca: ca.crt, certificate: stranger.crt, key: stranger.key"))
                .contains("set tls.certificate and tls.key");
    }

    @Test
    void aServerThatMerelyHangsUpGetsNoSuchAdvice() throws IOException {
        int rude = network.https(server, null, HttpExchange::close);

        assertThat(get("mcp.test", rude, "ca: ca.crt")).startsWith("failed").doesNotContain("certificate");
    }

    @Test
    void aRenewedClientCertificateIsShownOnTheNextConnection() throws IOException {
        int strict = network.https(server, authority.ca(), NAMES_THE_CLIENT);
        new Certificates(authority.ca().getParent(), "retired-ca").issue("renewed", "DNS:gateway.test");
        String tls = "ca: ca.crt, certificate: renewed.crt, key: renewed.key";
        assertThat(get("mcp.test", strict, tls)).startsWith("failed");

        authority.issue("renewed", "DNS:gateway.test");
        network.contexts.renew();

        assertThat(get("mcp.test", strict, tls)).isEqualTo("CN=renewed");
    }

    @Test
    void aPlainServerIsNamedAsOne() throws IOException {
        try (HttpListener plain = new HttpListener(
                network.loops, new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 256, null)) {
            plain.serve(Exchange::abort);

            assertThat(get("mcp.test", plain.address().getPort(), "ca: ca.crt")).contains("does not speak TLS");
        }
    }
}
