package dev.plangate.console.page;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WordsTest {
    @ParameterizedTest
    @ValueSource(strings = {"builder", "night shift", "c++ & co/100%"})
    void aNameInALinkReadsBackFromAPathAndFromAQuery(String name) {
        assertThat(URI.create("/agents/" + Words.inLink(name)).getPath()).isEqualTo("/agents/" + name);
        assertThat(URLDecoder.decode(Words.inLink(name), StandardCharsets.UTF_8))
                .isEqualTo(name);
    }
}
