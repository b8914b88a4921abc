package dev.plangate.audit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.facts.Secrets;
import dev.plangate.facts.TokenForm;
import dev.plangate.identity.Keys;
import dev.plangate.provenance.CredentialForms;
import dev.plangate.review.text.Credentials;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Records, commands, reviews and results all go by {@link TokenForm}. */
class TokenFormsTest {
    private static final String BODY = "Q7".repeat(30);

    static Stream<String> tokens() {
        String part = BODY.substring(0, 12);
        return Stream.concat(
                Stream.concat(TokenForm.PLAIN.stream(), TokenForm.AWS.stream())
                        .map(form -> form.prefix() + BODY.substring(0, form.least())),
                Stream.of(
                        TokenForm.JWT.prefix() + String.join(".", part, part, part),
                        Keys.PREFIX + BODY.substring(0, Keys.generate().length() - Keys.PREFIX.length())));
    }

    @ParameterizedTest
    @MethodSource("tokens")
    void eachIsKnownEverywhere(String token) {
        assertThat(Redaction.maskCredentials("see " + token)).isEqualTo("see " + Redaction.MASK);
        assertThat(Secrets.maskWords(List.of("echo", token))).isEqualTo("echo ***");
        assertThat(Credentials.mask("see " + token)).isEqualTo("see ***");
        assertThat(UTF_8.decode(CredentialForms.mask(inJson(token)).json()).toString())
                .matches("\"\\[masked: [^]]+]\"");
    }

    @ParameterizedTest
    @ValueSource(strings = {"xoxb-Q7Q7Q7Q7-Q7Q7Q7Q", "ghp_Q7_Q7Q7Q7Q7Q7Q7Q7Q7Q7", "sk_live_Q7_Q7Q7Q7Q7Q7Q7Q"})
    void aReviewAlsoKnowsOneThatIsShortOrBrokenUp(String token) {
        assertThat(Credentials.mask("see " + token)).isEqualTo("see ***");
    }

    @ParameterizedTest
    @ValueSource(strings = {"npm_config_cache", "task-list-for-the-second-quarter", "network_interface_name"})
    void aWordThatOnlyResemblesOneStays(String word) {
        assertThat(Redaction.maskCredentials(word)).isEqualTo(word);
        assertThat(Secrets.maskWords(List.of(word))).isEqualTo(word);
        assertThat(Credentials.mask(word)).isEqualTo(word);
        assertThat(CredentialForms.mask(inJson(word))).isNull();
    }

    private static ByteBuffer inJson(String text) {
        return ByteBuffer.wrap(('"' + text + '"').getBytes(UTF_8));
    }
}
