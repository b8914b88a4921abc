package dev.plangate.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.document.Json;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class MirroredParamsTest {
    private static final MirroredParams MARKS = MirroredParams.of(json("""
            {'properties': {
              'region': {'type': 'string', 'x-mcp-header': 'Region'},
              'page': {'properties': {'size': {'type': 'integer', 'x-mcp-header': 'Size'}}},
              'x-mcp-header': {'type': 'object', 'default': {'x-mcp-header': ''}}}}"""));

    private static JsonNode json(String text) {
        return Json.parse(text.replace('\'', '"'));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"us-west1", "", " padded ", "two\nlines", "\u4e16\u754c", "=?base64?literal?=", "=?base64?="})
    void anyTextSurvivesAHeader(String text) {
        String header = HeaderValues.encode(text);

        assertThat(header).matches("([!-~]([ -~]*[!-~])?)?");
        assertThat(HeaderValues.decode(header)).isEqualTo(text);
    }

    @ParameterizedTest
    @ValueSource(strings = {"=?base64?SGVsbG8?=", "=?base64?!!!!?=", "=?base64?/w==?=", "caf\u00e9"})
    void aMalformedHeaderHasNoValue(String header) {
        assertThat(HeaderValues.decode(header)).isNull();
    }

    @Test
    void mirrorsTheMarkedArgumentsThatAreThere() {
        assertThat(MARKS.problem()).isNull();
        assertThat(MARKS.headers(json("{'region': 'eu', 'page': {'size': 7}}")))
                .isEqualTo(Map.of("mcp-param-region", "eu", "mcp-param-size", "7"));
        assertThat(MARKS.headers(json("{'region': null}"))).isEmpty();
    }

    @Test
    void findsAHeaderThatDiffersIsMissingOrHasNoArgument() {
        JsonNode arguments = json("{'page': {'size': 7}}");

        assertThat(MARKS.mismatch(Map.of("mcp-param-size", "7.0", "mcp-param-other", "x"), arguments))
                .isNull();
        assertThat(MARKS.mismatch(Map.of("mcp-param-size", "8"), arguments)).isEqualTo("mcp-param-size");
        assertThat(MARKS.mismatch(Map.of(), arguments)).isEqualTo("mcp-param-size");
        assertThat(MARKS.mismatch(Map.of("mcp-param-size", "7", "mcp-param-region", "eu"), arguments))
                .isEqualTo("mcp-param-region");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'a': {'type': 'string', 'x-mcp-header': ''}}",
                "{'a': {'type': 'string', 'x-mcp-header': 'A B'}}",
                "{'a': {'type': 'string', 'x-mcp-header': 'A\\r\\nB'}}",
                "{'a': {'type': 'number', 'x-mcp-header': 'A'}}",
                "{'a': {'type': 'string', 'x-mcp-header': 'A'}, 'b': {'type': 'string', 'x-mcp-header': 'a'}}",
                "{'a': {'items': {'type': 'string', 'x-mcp-header': 'A'}}}",
                "{'a': {'anyOf': [{'type': 'string', 'x-mcp-header': 'A'}]}}"
            })
    void namesAnInvalidMark(String properties) {
        assertThat(MirroredParams.of(json("{'properties': " + properties + "}")).problem())
                .contains("x-mcp-header");
    }

    @ParameterizedTest
    @ValueSource(strings = {"1000", "1000.0", "1e3", "10000e-1"})
    void anIntegerIsMirroredInPlainDigits(String spelling) {
        assertThat(MARKS.headers(json("{'page': {'size': " + spelling + "}}")))
                .isEqualTo(Map.of("mcp-param-size", "1000"));
    }

    @Test
    void aHugeExponentIsNotWrittenOut() {
        assertThat(MARKS.headers(json("{'page': {'size': 1e999999999}}"))).containsValue("1E+999999999");
    }
}
