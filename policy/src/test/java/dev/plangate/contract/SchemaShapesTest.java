package dev.plangate.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.decision.Reason;
import dev.plangate.document.Json;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What is read from a schema besides validity: defaults and names in every kind of branch, and the words of a refusal. */
class SchemaShapesTest {
    private static final String DEFAULTED = "{properties: {b: {default: 1}}}";

    private static ArgumentSchema schema(String text) {
        return ArgumentSchema.compile(Definitions.yaml(text.replace("DEFAULTED", DEFAULTED)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {then: DEFAULTED}                                              | {}        | {b: 1}
            {dependentSchemas: {x: DEFAULTED}}                             | {}        | {b: 1}
            {additionalProperties: DEFAULTED}                              | {a: {}}   | {a: {b: 1}}
            {unevaluatedProperties: DEFAULTED}                             | {a: {}}   | {a: {b: 1}}
            {patternProperties: {a: DEFAULTED}}                            | {a: {}}   | {a: {b: 1}}
            {properties: {a: {default: {c: {}}, properties: {c: DEFAULTED}}}} | {}     | {a: {c: {b: 1}}}
            {properties: {a: {default: [{}], items: DEFAULTED}}}           | {}        | {a: [{b: 1}]}
            DEFAULTED                                                      | {b: null} | {b: null}
            """)
    void aDefaultIsFoundWhereverTheSchemaPutsIt(String schema, String sent, String judged) {
        assertThat(schema(schema).withDefaults(Definitions.yaml(sent))).isEqualTo(Definitions.yaml(judged));
    }

    @Test
    void aNullGetsItsDefaultOnlyWhenAskedAndWhatGainsNothingIsNotCopied() {
        JsonNode whole = Definitions.yaml("{b: 2, c: {}}");

        assertThat(schema(DEFAULTED).withDefaultsForNulls(Definitions.yaml("{b: null}")))
                .isEqualTo(Definitions.yaml("{b: 1}"));
        assertThat(schema(DEFAULTED).withDefaultsForNulls(whole)).isSameAs(whole);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {required: [a]}                                         | a     | true
            {additionalProperties: {}}                              | a     | true
            {additionalProperties: {}, properties: {b: {}}}         | a     | false
            {properties: {a: {items: {}}}}                          | a/0   | true
            {properties: {a: {items: {}}}}                          | a/b   | false
            """)
    void anArgumentIsDescribed(String schema, String name, boolean described) {
        assertThat(schema(schema).describes(ArgumentPath.parse(name))).isEqualTo(described);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {required: [a]}                                          | {}           | The argument "a" is required. Correct
            {minProperties: 1}                                       | {}           | The call breaks the schema's rule minProperties: 1.
            {anyOf: [{required: [a]}]}                               | {}           | is required, in one of the schema's alternatives
            {properties: {a: {items: {}}}}                           | {a: [1.0e+1002]} | "a/0" has an exponent beyond 1000
            {properties: {a: DEFAULTED}}                             | {a: {B: 1}}  | "a/B" is ambiguous: the key "B" differs only
            {allOf: [{properties: {a: {pattern: '(?!x)', type: integer}}}]} | {a: x} | must be of type "integer"
            {properties: {a: {const: {pattern: '(?!x)'}}}}           | {a: {}}      | must be {"pattern"
            """)
    void aRefusalSaysWhatIsWrong(String schema, String arguments, String message) {
        assertThat(schema(schema).validate(Definitions.yaml(arguments)))
                .map(Reason::message)
                .singleElement()
                .asString()
                .contains(message);
    }

    @Test
    void aSchemaThatTakesTooMuchWorkRefusesEveryCall() {
        ObjectNode schema = Json.object();
        IntStream.range(0, 200_000).forEach(i -> schema.withArray("allOf").add(true));

        assertThat(ArgumentSchema.compile(schema).validate(Json.object()))
                .singleElement()
                .asString()
                .contains("branches too much");
    }
}
