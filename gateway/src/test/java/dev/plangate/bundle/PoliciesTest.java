package dev.plangate.bundle;

import static com.github.tomakehurst.wiremock.client.WireMock.aResponse;
import static com.github.tomakehurst.wiremock.client.WireMock.equalTo;
import static com.github.tomakehurst.wiremock.client.WireMock.get;
import static com.github.tomakehurst.wiremock.client.WireMock.ok;
import static com.github.tomakehurst.wiremock.client.WireMock.status;
import static com.github.tomakehurst.wiremock.core.WireMockConfiguration.options;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.github.tomakehurst.wiremock.WireMockServer;
import com.github.tomakehurst.wiremock.client.ResponseDefinitionBuilder;
import com.github.tomakehurst.wiremock.http.Fault;
import dev.plangate.config.BundleSettings;
import dev.plangate.config.Configuration;
import dev.plangate.config.Limits;
import dev.plangate.document.BadInputException;
import dev.plangate.document.Sha256;
import dev.plangate.http.Connector;
import dev.plangate.http.Resolver;
import dev.plangate.http.TlsContexts;
import dev.plangate.io.EventLoops;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A bundle's way from its server or file into force. */
class PoliciesTest {
    private static final String PATH = "/rules.tar.gz?token=hush";

    private static WireMockServer server;
    private static TlsContexts tls;
    private static Network network;
    private static Workshop shop;
    private static KeyPair keys;
    private static byte[] first;
    private static byte[] second;
    private static byte[] unsigned;

    private final List<String> warnings = new ArrayList<>();
    private Instant now = Instant.EPOCH;
    private final Clock clock = new Clock() {
        @Override
        public Instant instant() {
            return now;
        }

        @Override
        public ZoneId getZone() {
            return ZoneOffset.UTC;
        }

        @Override
        public Clock withZone(ZoneId zone) {
            return this;
        }
    };
    private Configuration polled;
    private Path kept;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        shop = new Workshop(folder);
        keys = shop.keys("rules", "EC");
        first = shop.rules("a.rego", "deny contains \"1\" if input.a")
                .build(keys.getPrivate())
                .archive();
        second = shop.rules("a.rego", "deny contains \"2\" if input.a")
                .build(keys.getPrivate())
                .archive();
        var files = Archive.unpack(second);
        files.remove(Signatures.FILE);
        unsigned = Archive.pack(files);
        server = new WireMockServer(options().bindAddress("127.0.0.1").dynamicPort());
        server.start();
        EventLoops loops = new EventLoops();
        tls = new TlsContexts(Clock.systemUTC());
        network = new Network(loops, new Connector(loops, Limits.DEFAULT, Resolver.SYSTEM, tls));
    }

    @AfterAll
    static void stop() {
        network.connector().close();
        tls.close();
        network.loops().close();
        server.stop();
    }

    @BeforeEach
    void serveTheFirst() throws IOException {
        serve(first, "\"one\"");
        polled = polling(PATH, "1m");
        Files.createDirectories(polled.store().dir());
        kept = BundleFiles.keptCopy(polled.store().dir(), (BundleSettings.Server)
                polled.policy().bundle().origin());
        Files.deleteIfExists(kept);
    }

    private static Configuration polling(String path, String timeout) throws IOException {
        return shop.configuration("""
                bundle: {url: 'http://127.0.0.1:%d%s', headers: {X-Key: k}, public_key: rules.pub, timeout: %s}
                """.formatted(server.port(), path, timeout));
    }

    private static void serve(byte[] archive, String etag) {
        answer(ok().withBody(archive).withHeader("ETag", etag));
        server.stubFor(get(PATH).withHeader("If-None-Match", equalTo(etag)).willReturn(status(304)));
    }

    private static void answer(ResponseDefinitionBuilder response) {
        server.resetAll();
        server.stubFor(get(PATH).withHeader("X-Key", equalTo("k")).willReturn(response));
    }

    private Policies policies() {
        return new Policies(
                () -> input -> new CompletableFuture<>(), () -> network, Runnable::run, clock, warnings::add);
    }

    private BundleSource source() {
        return new BundleSource(polled.policy().bundle(), polled.store().dir(), () -> network, clock, warnings::add);
    }

    private void poll(BundleSource source) {
        now = now.plusSeconds(60);
        await().pollInSameThread()
                .pollInterval(Duration.ofMillis(5))
                .atMost(Duration.ofMinutes(1))
                .until(source::pollEnded);
    }

    @Test
    void pollsWhenDueAndFetchesOnlyWhatChanged() {
        BundleSource source = source();
        Bundle before = source.newest();
        now = now.plusSeconds(47);
        assertThat(source.pollEnded()).isFalse();
        poll(source);
        assertThat(source.newest()).isSameAs(before);
        assertThat(server.getAllServeEvents())
                .extracting(event -> event.getResponse().getStatus())
                .containsExactly(304, 200);

        serve(second, "\"two\"");
        poll(source);

        assertThat(source.newest().digest()).isEqualTo(Sha256.hex(second));
        assertThat(warnings).isEmpty();
    }

    @Test
    void pollsOnAfterTheClockIsSetBack() {
        BundleSource source = source();
        Bundle before = source.newest();
        serve(second, "\"two\"");
        now = now.minus(Duration.ofDays(365));

        poll(source);

        assertThat(source.newest()).isNotSameAs(before);
    }

    @Test
    void aBadAnswerLeavesTheOldBundleAndIsReportedOnce() {
        BundleSource source = source();
        Map<String, ResponseDefinitionBuilder> faults = Map.of(
                "HTTP status 503", status(503),
                "redirects are not followed", status(302).withHeader("Location", "/other"),
                "not a whole .tar.gz", ok("<html>"),
                "is not signed", ok().withBody(unsigned).withHeader("ETag", "\"two\""),
                "larger than 4 MiB", ok().withBody(new byte[Archive.MAX_PACKED + 1]),
                "could not be fetched", aResponse().withFault(Fault.EMPTY_RESPONSE));

        faults.forEach((cause, response) -> {
            warnings.clear();
            answer(response);
            poll(source);
            poll(source);
            assertThat(warnings).singleElement().asString().contains(cause).doesNotContain("hush");
            assertThat(source.newest().digest()).isEqualTo(Sha256.hex(first));
        });

        serve(second, "\"two\"");
        poll(source);
        assertThat(source.newest().digest()).isEqualTo(Sha256.hex(second));
    }

    @Test
    void aStartWithoutTheServerNeedsAVerifiedCopyFromTheSameUrl() throws IOException {
        Policies earlier = policies();
        Policies.Draft draft = earlier.draft(polled);
        answer(status(500));
        assertThatThrownBy(() -> policies().draft(polled))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll("HTTP status 500", "no earlier copy");

        earlier.adopted(draft);

        assertThat(policies().draft(polled).policy().revision())
                .isEqualTo(draft.policy().revision());
        assertThat(warnings).singleElement().asString().contains("the copy that was last in force");
        Configuration elsewhere = polling("/other", "1m");
        assertThatThrownBy(() -> policies().draft(elsewhere)).hasMessageContaining("no earlier copy");
        Files.write(kept, unsigned);
        assertThatThrownBy(() -> policies().draft(polled)).hasMessageContaining("is not signed");
    }

    @Test
    void aServerCannotPutBackAnOlderSignedBundleButItCanBeSignedAgain() {
        BundleSource source = source();
        source.keep();
        Instant inForce = source.newest().signedAt();

        serve(signedAt(inForce.minusSeconds(1)), "\"old\"");
        poll(source);

        assertThat(source.newest().digest()).isEqualTo(Sha256.hex(first));
        assertThat(source().newest().digest()).as("after a restart").isEqualTo(Sha256.hex(first));
        assertThat(warnings).hasSize(2).allMatch(warning -> warning.contains("older than"));

        byte[] again = signedAt(inForce.plusSeconds(1));
        serve(again, "\"again\"");
        poll(source);
        assertThat(source.newest().digest()).isEqualTo(Sha256.hex(again));
    }

    private static byte[] signedAt(Instant time) {
        var files = Archive.unpack(unsigned);
        files.put(Signatures.FILE, Signatures.sign(files, keys.getPrivate(), "", time));
        return Archive.pack(files);
    }

    @Test
    void aServerThatHangsIsGivenUpOn() throws IOException {
        answer(ok().withBody(first).withFixedDelay(2_000));
        Configuration impatient = polling(PATH, "20ms");

        assertThatThrownBy(() -> policies().draft(impatient)).hasMessageContaining("did not arrive within 20ms");
    }

    @Test
    void aReloadNeedsNoServerAndANewBundleChangesTheRevision() throws IOException {
        Policies policies = policies();
        Policies.Draft before = policies.draft(polled);
        policies.adopted(before);
        answer(status(500));
        assertThat(policies.draft(polling(PATH, "1m")).bundle()).isSameAs(before.bundle());
        assertThat(server.getAllServeEvents()).isEmpty();

        serve(second, "\"two\"");
        policies.pollSoon();
        await().pollInSameThread().atMost(Duration.ofMinutes(1)).until(policies::hasNewBundle);
        Policies.Draft after = policies.draft(polled);
        assertThat(kept).hasBinaryContent(first);
        policies.adopted(after);

        assertThat(kept).hasBinaryContent(second);
        assertThat(after.policy().revision()).isNotEqualTo(before.policy().revision());
    }

    @Test
    void theBundleAndItsKeyAreTheGatewaysOwnFiles() throws IOException {
        assertThat(shop.configuration("bundle: {file: b.tar.gz, public_key: rules.pub}")
                        .ownFiles())
                .contains(shop.folder().resolve("b.tar.gz"), shop.folder().resolve("rules.pub"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            bundle: missing.tar.gz                               | no such file
            bundle: rules                                        | `plangate policy build` makes a bundle of a folder
            bundle: rules.pub                                    | rules.pub: the bundle cannot be used
            bundle: 'https://bundles.test/a'                     | write bundle: {url: ...}
            bundle: {}                                           | give either file or url
            bundle: {file: a, interval: 5s}                      | applies only to a bundle with a url
            bundle: {url: 'https://bundles.test', interval: 0s}  | at least 1s
            bundle: {file: a, scope: b}                          | needs public_key
            bundle: {file: a, public_key: rules.key}             | no -----BEGIN PUBLIC KEY
            {bundle: a, opa: {url: 'https://opa.test'}}          | set opa.own_rules
            """)
    void aMistakenSettingIsNamed(String policy, String cause) {
        assertThatThrownBy(() -> policies().draft(shop.configuration(policy)))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(cause);
    }
}
