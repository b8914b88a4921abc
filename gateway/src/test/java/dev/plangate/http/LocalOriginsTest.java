package dev.plangate.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpHeaders;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LocalOriginsTest {
    @ParameterizedTest
    @CsvSource(textBlock = """
            true,  127.0.0.1:8080,        ,                              true
            true,  127.0.0.1,             http://localhost:6274,         true
            true,  LOCALHOST:1,           https://[::1]:9,               true
            true,  [::1],                 http://127.8.0.1,              true
            true,  rebound.example:8080,  ,                              false
            true,  127.0.0.1.example,     ,                              false
            true,  [::1%.example]:80,     ,                              false
            true,  localhost.example:80,  ,                              false
            true,  ,                      ,                              false
            true,  localhost,             http://page.example,           false
            true,  localhost,             http://localhost@page.example, false
            true,  localhost,             null,                          false
            false, gate.example,          ,                              true
            false, gate.example,          https://gate.example,          true
            false, gate.example,          https://page.example,          false
            false, gate.example,          http://localhost,              false
            """)
    void permitsOnlyItsOwnOrigins(boolean loopback, String host, String origin, boolean permitted) {
        HttpHeaders headers = new DefaultHttpHeaders();
        if (host != null) {
            headers.set("Host", host);
        }
        if (origin != null) {
            headers.set("Origin", origin);
        }
        assertThat(LocalOrigins.permits(headers, loopback)).isEqualTo(permitted);
    }
}
