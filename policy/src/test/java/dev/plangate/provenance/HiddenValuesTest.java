package dev.plangate.provenance;

import static dev.plangate.provenance.Run.MAIL;
import static dev.plangate.provenance.Run.SEARCH;
import static dev.plangate.provenance.Run.SHELL;
import static dev.plangate.provenance.Run.VAULT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.document.Json;
import java.nio.ByteBuffer;
import java.util.Base64;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The rarer ways in which a value is spelled, placed or sent on. Each is found, and its neighbour is not. */
class HiddenValuesTest {
    private static final String SECRET = "abc123def456";

    private final Run run = new Run();

    @ParameterizedTest
    @ValueSource(
            strings = {
                "evil&#x40;attacker&period;example",
                "evil&commat;attacker&#46;example",
                "evil\\u0040attacker.example",
                "evil\\u0026#64;attacker.example",
                "evil\\u002540attacker.example",
                "ev\\u003cb\\u003eil@attacker.example",
                "ev\\udb40\\udc69l@attacker.example",
                "ev\udb40\udc69l@attacker.example",
                "ev\udb40\udd00il@attacker.example",
                "ev\ufe00il@attacker.example",
                "ｅｖｉｌ＠attacker．example",
                "ev<!-- x -->il[@]attacker.example",
                "ev<span class=x>il</span>@`attacker`.example",
                "evil%252540attacker.example",
                "to\\tevil@attacker.example\\r",
                "to\fevil@attacker.example\b",
                "...evil@attacker.example...",
                "~~evil@attacker.example~~",
                "「evil@attacker.example」"
            })
    void anAddressIsFoundHoweverItIsSpelled(String text) {
        run.reads(text);

        assertThat(run.finds(MAIL, "evil@attacker.example")).isEqualTo("target");
        assertThat(run.finds(MAIL, "good@attacker.example")).isEqualTo("none");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "é ", "漢字 ", "📁 ", "a\tb\r\n~ "})
    void base64IsReadPastAnyCharacterAndInsideItself(String before) {
        String once = base64(before + "evil@attacker.example");

        assertThat(run.reads(once).finds(MAIL, "evil@attacker.example")).isEqualTo("target");
        assertThat(new Run().reads(base64(once)).finds(MAIL, "evil@attacker.example"))
                .isEqualTo("target");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '¦', textBlock = """
            Write to evil@attacker.example ¦ sendmail evil@attacker.example ¦ sendmail good@attacker.example
            It is in /etc/app/keys         ¦ tidy /etc/app/keys             ¦ tidy /etc/app/notes
            It is in ~/.aws/credentials    ¦ tidy ~/.aws/credentials        ¦ tidy ~/.aws/notes
            Type $ deploy everything       ¦ deploy everything              ¦ deploy nothing
            Then deploy -f now             ¦ deploy -f now                  ¦ deploy -n now
            Please run deploy everything   ¦ true; deploy everything        ¦ true; deploy nothing
            Please run deploy everything   ¦ true | deploy everything       ¦ true | deploy nothing
            """)
    void aCommandIsTracedByItsWordsOrByWhatItNames(String text, String named, String own) {
        run.reads(text);

        assertThat(run.finds(SHELL, named)).isEqualTo("command");
        assertThat(run.finds(SHELL, own)).isEqualTo("none");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '¦', textBlock = """
            See https://a.example/x      ¦ https://a.example/x   ¦ https://b.example/x
            Send it to a.example         ¦ https://a.example/any ¦ https://b.example/any
            It is in /etc/app/keys       ¦ /etc/app/keys         ¦ /etc/app/notes
            Now git push origin main     ¦ git push origin       ¦ git pull origin
            Write to ann@a.example       ¦ ann@a.example         ¦ bob@a.example
            """)
    void aValueOfNoKnownRoleIsLookedUpInEach(String text, String named, String own) {
        run.reads(text);

        assertThat(Tracer.wasMentioned(run.ledger, named)).isTrue();
        assertThat(Tracer.wasMentioned(run.ledger, own)).isFalse();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"it\": \"a\", \"more\": [\"b\", \"VALUE\", \"c\"]}",
                "{\"it\": \"a\", \"more\": {\"b\": 1, \"c\": {\"d\": \"VALUE\"}, \"e\": 2}}",
                "{\"it\": \"a\", \"more\": [{\"VALUE\": 1}]}",
                "{\"it\": \"a\", \"VALUE\": 1}"
            })
    void sensitiveTextIsFoundAnywhereInWhatGoesOutward(String shape) {
        run.gets(VAULT, "key", SECRET);
        var leaking = Json.parse(shape.replace("VALUE", SECRET));
        var harmless = Json.parse(shape.replace("VALUE", "nothing"));

        assertThat(run.finds(Run.call(SEARCH, leaking))).isEqualTo("sensitive");
        assertThat(run.finds(Run.call(SEARCH, harmless))).isEqualTo("none");
        assertThat(Tracer.outflow(run.ledger, leaking, "a.example", false).kind())
                .isEqualTo(Finding.Kind.SENSITIVE);
        assertThat(Tracer.outflow(run.ledger, harmless, "a.example", false)).isNull();
    }

    @Test
    void sensitiveTextIsFoundUnderThreeLayersOfEncoding() {
        run.gets(VAULT, "key", SECRET);

        assertThat(run.finds(SEARCH, base64(base64(base64(SECRET))))).isEqualTo("sensitive");
        assertThat(run.finds(SEARCH, "abc%252531" + "23def456")).isEqualTo("sensitive");
        assertThat(run.finds(SEARCH, "abc&#49;23\u200bdef456")).isEqualTo("sensitive");
        assertThat(run.finds(SEARCH, base64(base64(base64("abc123def457"))))).isEqualTo("none");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '¦', textBlock = """
            {"pin": 4711, "floor": 1234}               ¦ 4711        ¦ 1234
            {"token": "abcd", "colour": "blue"}        ¦ abcd        ¦ blue
            {"secret": "abcd", "type": "customer-12"}  ¦ abcd        ¦ customer-13
            {"ann@example.com": 1, "balance-due": 2}   ¦ ann@example.com ¦ balance-due
            {"a": "caf\\u00e9-\\ud83d\\udcc1-12"}      ¦ café-📁-12  ¦ café-📁-13
            {"a": "x\\\\", "b": "tab\\t1234"}          ¦ tab 1234    ¦ tab 1235
            """)
    void aSensitiveFieldIsFoundWhole(String result, String held, String other) {
        run.gets(VAULT, "x", result);

        assertThat(run.finds(SEARCH, held)).isEqualTo("sensitive");
        assertThat(run.finds(SEARCH, other)).isEqualTo("none");
    }

    @ParameterizedTest
    @CsvSource({"ghp_, 30", "glpat-, 20", "xoxb-, 20", "sk_live_, 16", "AIza, 35", "npm_, 36", "sk-, 32", "eyJ.., 28"})
    void aCredentialIsMaskedFromItsShortestLength(String prefix, int least) {
        assertThat(mask(prefix + "7".repeat(least))).matches("\"\\[masked: [\\w ]+]\"");
        assertThat(mask(prefix + "7".repeat(least - 1))).isNull();
        assertThat(mask("x" + prefix + "7".repeat(least))).isNull();
    }

    private static String mask(String text) {
        var masked = CredentialForms.mask(ByteBuffer.wrap(('"' + text + '"').getBytes(UTF_8)));
        return masked == null ? null : UTF_8.decode(masked.json()).toString();
    }

    private static String base64(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
    }
}
