package dev.plangate.document;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class ForgetfulJsonFactoryTest {
    /** A key that is still remembered comes back as the very same string. */
    @Test
    void aKeyIsNotKeptOnceMuchElseHasBeenRead() {
        List<Function<String, JsonNode>> parsers = List.of(Json::parse, text -> Json.parse(text.getBytes(UTF_8)));
        for (Function<String, JsonNode> parse : parsers) {
            String first =
                    parse.apply("{\"key\": 1}").propertyNames().iterator().next();
            assertThat(parse.apply(" ".repeat(3 << 20) + "1").intValue()).isOne();
            String second =
                    parse.apply("{\"key\": 1}").propertyNames().iterator().next();

            assertThat(second).isEqualTo(first).isNotSameAs(first);
        }
    }
}
