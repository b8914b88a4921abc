package dev.plangate.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import dev.plangate.config.CertificateFiles;
import dev.plangate.config.Configuration;
import dev.plangate.config.ConfigurationReader;
import dev.plangate.console.ConsoleTrust;
import dev.plangate.io.EventLoops;
import dev.plangate.testing.Certificates;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.LoggerFactory;

class ListenerTlsTest {
    private static final String REQUEST = "GET / HTTP/1.1\r\nAuthorization: Bearer secret\r\nConnection: close\r\n\r\n";
    private static final String NAMES = "IP:127.0.0.1";

    private final EventLoops loops = new EventLoops();
    private final TlsContexts contexts = new TlsContexts(Clock.systemUTC());
    private final Logger root = (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
    private final List<String> log = new CopyOnWriteArrayList<>();
    private final AppenderBase<ILoggingEvent> appender = new AppenderBase<>() {
        @Override
        protected void append(ILoggingEvent event) {
            log.add(event.getFormattedMessage() + (event.getThrowableProxy() == null ? "" : "\nstack trace"));
        }
    };

    @TempDir
    Path folder;

    private Certificates authority;
    private HttpListener listener;

    @BeforeEach
    void start() {
        authority = new Certificates(folder, "ca");
        appender.start();
        root.addAppender(appender);
    }

    @AfterEach
    void stop() {
        listener.close();
        loops.close();
        contexts.close();
        root.detachAppender(appender);
        assertThat(log).noneMatch(line -> line.contains("\n") || line.contains("secret") || line.length() > 400);
    }

    private Configuration listen(String keys) throws IOException {
        Configuration configuration = new ConfigurationReader(Map.of())
                .read(Files.writeString(folder.resolve("plangate.yaml"), "tls: {" + keys + "}"));
        listener = new HttpListener(
                loops,
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                1024,
                contexts.listener(configuration.tls()));
        listener.serve(exchange -> exchange.respondText(HttpResponseStatus.OK, "served"));
        return configuration;
    }

    private SSLSocket connect(CertificateFiles own) throws IOException {
        return (SSLSocket) ConsoleTrust.context(null, authority.ca(), own)
                .getSocketFactory()
                .createSocket(
                        InetAddress.getLoopbackAddress(), listener.address().getPort());
    }

    private Socket connectPlainly() throws IOException {
        return new Socket(InetAddress.getLoopbackAddress(), listener.address().getPort());
    }

    private static String talk(Socket socket) throws IOException {
        try (socket) {
            socket.setSoTimeout(10_000);
            socket.getOutputStream().write(REQUEST.getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }

    private String shown() throws IOException {
        try (SSLSocket socket = connect(null)) {
            return socket.getSession().getPeerPrincipal().getName();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "genpkey -algorithm RSA, BEGIN PRIVATE KEY",
        "genrsa -traditional, BEGIN RSA PRIVATE KEY",
        Certificates.P256 + ", BEGIN PRIVATE KEY",
        "ecparam -genkey -name secp384r1, BEGIN EC PARAMETERS",
        "ecparam -genkey -noout -name prime256v1, BEGIN EC PRIVATE KEY",
        "genpkey -algorithm ed25519, BEGIN PRIVATE KEY"
    })
    void servesWithEveryFormOfKey(String command, String form) throws IOException {
        assertThat(authority.issue("server", NAMES, command, 1).key()).content().startsWith("-----" + form);
        listen("certificate: server.crt, key: server.key");

        for (String protocol : List.of("TLSv1.2", "TLSv1.3")) {
            SSLSocket socket = connect(null);
            socket.setEnabledProtocols(new String[] {protocol});
            assertThat(talk(socket)).endsWith("served\n");
        }
    }

    @Test
    void oneFileMayHoldTheKeyAndTheWholeChain() throws IOException {
        CertificateFiles files = authority.issue("server", NAMES);
        String whole = "Bag Attributes\n" + Files.readString(files.key()) + Files.readString(files.certificate())
                + Files.readString(authority.ca());
        Files.writeString(folder.resolve("both.pem"), whole.replace("\n", "\r\n"));
        listen("certificate: both.pem, key: both.pem");

        try (SSLSocket socket = connect(null)) {
            assertThat(socket.getSession().getPeerCertificates()).hasSize(2);
        }
    }

    @Test
    void refusesTls11() throws IOException {
        authority.issue("server", NAMES);
        listen("certificate: server.crt, key: server.key");
        // Java will not send such a hello any more.
        String hello = "160301002d" + "01000029" + "0302" + "00".repeat(32) + "00" + "0002c009" + "0100";

        try (Socket socket = connectPlainly()) {
            socket.getOutputStream().write(HexFormat.of().parseHex(hello));
            assertThat(HexFormat.of().formatHex(socket.getInputStream().readAllBytes()))
                    .as("the alert protocol_version")
                    .matches("15.*0246");
        }
    }

    @Test
    void plainHttpIsToldWhyAndLoggedOnce() throws IOException {
        authority.issue("server", NAMES);
        listen("certificate: server.crt, key: server.key");

        for (int i = 0; i < 3; i++) {
            assertThat(talk(connectPlainly())).startsWith("HTTP/1.1 400").endsWith("use https://.\n");
            connectPlainly().close();
        }
        assertThat(log).singleElement().asString().contains("does not speak TLS");
    }

    @Test
    void aClientAuthorityAdmitsOnlyItsOwn() throws IOException {
        authority.issue("server", NAMES);
        CertificateFiles member = new Certificates(folder, "clients").issue("member", "DNS:host.test");
        CertificateFiles stranger = authority.issue("stranger", "DNS:host.test");
        listen("certificate: server.crt, key: server.key, client_ca: clients.crt");

        assertThat(talk(connect(member))).endsWith("served\n");
        assertThatThrownBy(() -> talk(connect(stranger))).isInstanceOf(IOException.class);
        assertThatThrownBy(() -> talk(connect(null))).isInstanceOf(IOException.class);
    }

    @Test
    void aKubernetesSwapIsPickedUpWhileOpenConnectionsGoOn() throws IOException {
        Path mount = Files.createDirectory(folder.resolve("mount"));
        swapIn(mount, "first");
        Files.createSymbolicLink(mount.resolve("tls.crt"), Path.of("..data/tls.crt"));
        Files.createSymbolicLink(mount.resolve("tls.key"), Path.of("..data/tls.key"));
        assertThat(listen("certificate: mount/tls.crt, key: mount/tls.key").ownFiles())
                .contains(mount);
        SSLSocket open = connect(null);
        assertThat(open.getSession().getPeerPrincipal().getName()).isEqualTo("CN=first");

        swapIn(mount, "second");

        await().until(() -> shown().equals("CN=second"));
        assertThat(talk(open)).endsWith("served\n");
    }

    private void swapIn(Path mount, String name) throws IOException {
        CertificateFiles files = authority.issue(name, NAMES);
        Path version = Files.createDirectory(mount.resolve(".." + name));
        Files.copy(files.certificate(), version.resolve("tls.crt"));
        Files.copy(files.key(), version.resolve("tls.key"));
        Path link = Files.createSymbolicLink(mount.resolve("..data_tmp"), version.getFileName());
        Files.move(link, mount.resolve("..data"), ATOMIC_MOVE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"not the key", "cut short", "no such file", "expired"})
    void aBrokenRenewalKeepsTheOldCertificateUntilItIsMended(String fault) throws IOException {
        CertificateFiles used = authority.issue("server", NAMES);
        CertificateFiles next = authority.issue("next", NAMES);
        CertificateFiles expired = authority.issue("old", NAMES, Certificates.P256, 0);
        listen("certificate: server.crt, key: server.key");

        switch (fault) {
            case "not the key" -> Files.copy(next.certificate(), used.certificate(), REPLACE_EXISTING);
            case "cut short" ->
                Files.writeString(used.key(), Files.readString(used.key()).substring(0, 100));
            case "no such file" -> Files.delete(used.key());
            default -> copy(expired, used);
        }
        contexts.renew();
        contexts.renew();
        assertThat(shown()).isEqualTo("CN=server");
        assertThat(log)
                .filteredOn(line -> line.contains(fault))
                .singleElement()
                .asString()
                .contains("stays in use");

        copy(next, used);
        contexts.renew();
        assertThat(shown()).isEqualTo("CN=next");
    }

    private static void copy(CertificateFiles from, CertificateFiles to) throws IOException {
        Files.copy(from.certificate(), to.certificate(), REPLACE_EXISTING);
        Files.copy(from.key(), to.key(), REPLACE_EXISTING);
    }
}
