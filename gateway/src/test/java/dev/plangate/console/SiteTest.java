package dev.plangate.console;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpHeaders;
import java.net.InetSocketAddress;
import java.net.URI;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SiteTest {
    @ParameterizedTest
    @CsvSource({
        "127.0.0.1, , localhost:9, , true",
        "127.0.0.1, , gate.example, , false",
        "127.0.0.1, , 127.0.0.1:9, https://gate.example, false",
        "127.0.0.1, https://gate.example/console, gate.example, , true",
        "127.0.0.1, https://gate.example, GATE.example:443, https://gate.example, true",
        "127.0.0.1, https://gate.example:443, 127.0.0.1:9, https://gate.example, true",
        "127.0.0.1, https://gate.example, gate.example, https://other.example, false",
        "127.0.0.1, https://gate.example, gate.example, null, false",
        "127.0.0.1, https://gate.example, gate.example.other.example, , false",
        "127.0.0.1, https://gate.example, other.example, https://gate.example, false",
        "0.0.0.0, https://gate.example, inner:9, https://gate.example, true",
        "0.0.0.0, , inner:9, http://inner:9, true",
        "0.0.0.0, , inner:9, http://other.example, false",
    })
    void hostAndOriginMustBeTheConsolesOwn(String listener, URI publicUrl, String host, String origin, boolean passes) {
        HttpHeaders headers = new DefaultHttpHeaders().set("host", host);
        if (origin != null) {
            headers.set("origin", origin);
        }
        assertThat(new Site(new InetSocketAddress(listener, 9), false, publicUrl).permits(headers))
                .isEqualTo(passes);
    }
}
