package dev.plangate.facts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.plangate.document.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class UrlReaderTest {
    private static List<UrlReading> read(String url) {
        return UrlReader.read("url", url).readings();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            https://Docs.Example.com./a b^?u=http://other.org | docs.example.com:443
            HTTP://example.com:/                              | example.com:80
            wss://user:pw@example.com:0444#@other.org         | example.com:444
            https://example.com@other.org                     | other.org:443
            https://example.com\\@other.org/                  | example.com:443 other.org:443
            https:/example.com                                | example.com:443
            https://b\u00fccher.example                       | xn--bcher-kva.example:443
            https://\uFF45xample\u3002%63om                   | example.com:443
            example.com/page                                  | example.com:443 example.com:80
            example.com:8443/page                             | example.com:8443 example.com:8443
            http://2130706433                                 | 127.0.0.1:80
            http://0x7F.1                                     | 127.0.0.1:80
            http://010.0.0.1                                  | 8.0.0.1:80 10.0.0.1:80
            http://[::ffff:a01:203]                           | 10.1.2.3:80
            http://[0:0::1]:81                                | [::1]:81
            """)
    void findsEveryHost(String url, String expected) {
        assertThat(read(url)).map(UrlReading::hostAndPort).containsExactly(expected.split(" ", -1));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "/a",
                "//example.com",
                "file:///a",
                "javascript:x",
                "gopher://example.com:80",
                "https://",
                "https://a@b.org@c.org",
                "https://exa\nmple.com",
                "https://example.com\\.other.org",
                "https://example.com:99999",
                "https://fa\u00df.de",
                "http://1.2.3.4.5",
                "http://[fe80::1%25eth0]",
                "a.b/../../c",
                "https://a.org%2f.b.org",
                "http:80"
            })
    void refusesWhatServersWouldDisagreeOn(String url) {
        assertThatThrownBy(() -> read(url)).isInstanceOf(UnreadableException.class);
    }

    @ParameterizedTest
    @CsvSource({
        "example.com, true",
        "172.32.0.1, true",
        "[2606:4700::1], true",
        "172.31.0.1, false",
        "localhost, false",
        "a.localhost., false",
        "db.internal, false",
        "intranet, false",
        "0, false",
        "169.254.1.1, false",
        "100.64.0.1, false",
        "[::], false",
        "[fd00::1], false",
        "[64:ff9b::a00:1], false",
        "[2002:a00:1::], false",
        "[::127.0.0.1], false"
    })
    void tellsPublicHosts(String host, boolean expected) {
        assertThat(read("http://" + host).get(0).isPublic()).isEqualTo(expected);
    }

    @Test
    void normalisesForComparing() {
        assertThat(UrlReader.normalize("HTTPS://Example.com:443/a/b/%2E./.\\c?x=/../"))
                .isEqualTo("https://example.com/a/c?x=/../");
        assertThat(UrlReader.normalize("http://example.com:81?q")).isEqualTo("http://example.com:81/?q");
    }

    @Test
    void agreesWithTheUrlStandardOrRefuses() throws IOException {
        Path data = Path.of(System.getProperty("plangate.root"), "../shared/data/urltestdata.json");
        assumeTrue(Files.exists(data));
        int agreed = 0;
        for (JsonNode example : Json.parse(Files.readAllBytes(data))) {
            if (!example.path("base").isNull() || example.has("failure")) {
                continue;
            }
            String input = example.path("input").stringValue();
            UrlReading reading;
            try {
                reading = read(input).get(0);
            } catch (UnreadableException e) {
                continue;
            }
            String host = example.path("hostname").stringValue().replaceAll("^\\[|[\\].]$", "");
            String scheme = example.path("protocol").stringValue();
            String port = example.path("port").stringValue();
            assertThat(reading.host()).as(input).isEqualTo(host);
            assertThat(reading.scheme() + ":").as(input).isEqualTo(scheme);
            assertThat(reading.port())
                    .as(input)
                    .isEqualTo(
                            !port.isEmpty()
                                    ? Integer.parseInt(port)
                                    : Set.of("http:", "ws:").contains(scheme) ? 80 : 443);
            agreed++;
        }
        assertThat(agreed).isGreaterThanOrEqualTo(130);
    }

    @ParameterizedTest
    @CsvSource({
        "*, https://example.org, http://10.0.0.1",
        "*, http://example.org, http://example.org:8080",
        "*:8080, http://example.org:8080, http://example.org",
        "*.example.org, https://a.b.example.org, https://example.org",
        "*.Example.org, https://a.example.org., https://badexample.org",
        "b\u00fccher.example, https://xn--bcher-kva.example, https://bucher.example",
        "localhost:3000, http://LOCALHOST:3000, http://localhost",
        "10.1.0.0/16:8443, https://[::ffff:10.1.2.3]:8443, https://10.2.0.1:8443",
        "10.1.2.3/16, https://10.1.9.9, https://10.1.0.0.example.org",
        "::ffff:10.0.0.0/104, http://10.9.9.9, http://11.0.0.1",
        "0.0.0.0/0, http://10.9.9.9, http://[::1]",
        "::1, http://[0::1], http://[::2]",
        "[::1]:81, http://[::1]:81, http://[::1]",
        "fd00::/8:81, http://[fd12::1]:81, http://[fe00::1]:81",
        "[fd00::/8]:81, http://[fd12::1]:81, http://[fd12::1]"
    })
    void anEgressPatternCoversOneAndNotItsNeighbour(String pattern, String covered, String other) {
        assertThat(EgressPattern.parse(pattern).matches(read(covered).get(0))).isTrue();
        assertThat(EgressPattern.parse(pattern).matches(read(other).get(0))).isFalse();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "https://a.org",
                "a.org/docs",
                "a*.org",
                "*.*.org",
                "a.org:x",
                "a.org:",
                "10.1",
                "10.0.0.0/33",
                "*.10.0.0.1"
            })
    void aMalformedEgressPatternIsRefused(String pattern) {
        assertThatThrownBy(() -> EgressPattern.parse(pattern)).isInstanceOf(UnreadableException.class);
    }
}
