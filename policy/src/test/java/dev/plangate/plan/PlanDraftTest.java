package dev.plangate.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.plangate.document.InvalidFieldException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

class PlanDraftTest {
    private static final String STEP = "{id: 'a', server: 's', tool: 't'}";

    @Test
    void readsAPlanFile() {
        PlanDraft draft = read("""
                {goal: 'Write the notes', expires_in: '2h', steps: [
                  {id: 'write', title: 'Save', server: 'files', tool: 'write_file', max_calls: 2, after: 'read',
                   other_arguments: 'any'},
                  {id: 'read', server: 'files', tool: ['read_file', 'list', 'list']}]}""");

        assertThat(draft.expiresIn()).isEqualTo(Duration.ofHours(2));
        assertThat(draft.plan().goal()).isEqualTo("Write the notes");
        assertThat(draft.plan().steps().get(0))
                .extracting(Step::title, Step::maxCalls, Step::after, Step::allowsOtherArguments)
                .containsExactly("Save", 2, List.of("read"), true);
        assertThat(draft.plan().steps().get(1))
                .extracting(Step::title, Step::maxCalls, Step::tools, Step::allowsOtherArguments)
                .containsExactly(null, null, List.of("read_file", "list"), false);
    }

    @Test
    void theDefaultLifeIsAnHourOrTheLimit() {
        String file = "{steps: [" + STEP + "]}";

        assertThat(read(file).expiresIn()).isEqualTo(Duration.ofHours(1));
        assertThat(PlanDraft.read(Loose.field(file), new PlanLimits(1, Duration.ofMinutes(5)))
                        .expiresIn())
                .isEqualTo(Duration.ofMinutes(5));
        assertThat(read("{expires_in: '24h', steps: [" + STEP + "]}").expiresIn())
                .isEqualTo(Duration.ofDays(1));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            []                                    | ``          | expected a mapping
            {}                                    | /steps      | at least one step
            {steps: []}                           | /steps      | at least one step
            {step: [@]}                           | /step       | did you mean "steps"
            {expires_in: '25h', steps: [@]}       | /expires_in | at most 1d
            {expires_in: '0s', steps: [@]}        | /expires_in | longer than 0s
            {expires_in: 60, steps: [@]}          | /expires_in | a duration with a unit
            {steps: [@, @]}                       | /steps/1/id | already has the id "a"
            {steps: [@, null]}                    | /steps/1/id | missing
            """)
    void refusesAFile(String file, String pointer, String cause) {
        assertRefused(file.replace("@", STEP), pointer, cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {id: null}                            | id                   | missing
            {server: null}                        | server               | missing
            {server: '*'}                         | server               | glob
            {tool: []}                            | tool                 | a tool's name
            {tool: ['t', 'read_*']}               | tool/1               | glob
            {max_call: 1}                         | max_call             | did you mean "max_calls"
            {max_calls: 0}                        | max_calls            | whole number
            {max_calls: '3'}                      | max_calls            | whole number
            {other_arguments: true}               | other_arguments      | one of any
            {after: 'b'}                          | after                | no step has the id "b"
            {after: ['a']}                        | after/0              | cycle
            {digests: {u: {}}}                    | digests/u            | unknown key
            {digests: {t: {}}}                    | digests/t            | expected a digest
            {digests: {t: {contract: 'abc'}}}     | digests/t/contract   | 64 hexadecimal digits
            {arguments: ['path']}                 | arguments            | a mapping
            """)
    void refusesAStep(String changes, String pointer, String cause) {
        ObjectNode step = ((ObjectNode) Loose.json(STEP)).setAll((ObjectNode) Loose.json(changes));

        assertRefused("{steps: [" + step + "]}", "/steps/0/" + pointer, cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            '/srv/docs'                           | ``            | such as {equals:
            {}                                    | ``            | at least one of
            null                                  | ``            | at least one of
            {optional: true}                      | ``            | at least one of
            {equal: 1}                            | /equal        | did you mean "equals"
            {any: false}                          | /any          | can only be true
            {any: true, optional: 'yes'}          | /optional     | true or false
            {from: 'a'}                           | /from         | no ledger
            {one_of: []}                          | /one_of       | at least one
            {under: null}                         | /under        | at least one
            {under: ''}                           | /under        | a folder
            {under: '/srv/docs/**'}               | /under        | not a glob
            {hosts: []}                           | /hosts        | at least one
            {hosts: ['https://example.com/x']}    | /hosts/0      | ``
            {pattern: '(?=a)'}                    | /pattern      | RE2
            {pattern: '((a{1000}){1000}){1000}'}  | /pattern      | too large
            {min: 2, max: 1}                      | /min          | above max
            {max: '5'}                            | /max          | a number
            {max: null}                           | /max          | a number
            {max_items: -1}                       | /max_items    | whole number
            """)
    void refusesAConstraint(String constraint, String pointer, String cause) {
        assertRefused(constraining(constraint), "/steps/0/arguments/x" + pointer, cause);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{min: 1, max: 1.0}",
                "{equals: null}",
                "{any: true, max_items: 0, optional: false}",
                "{pattern: '[a-z]{1,1000}(/[a-z]{1,64}){0,16}'}",
                "{under: '/srv/app/[id]'}",
                "{hosts: 'example.com'}"
            })
    void acceptsAConstraint(String constraint) {
        assertThat(read(constraining(constraint))
                        .plan()
                        .steps()
                        .get(0)
                        .arguments()
                        .isEmpty())
                .isFalse();
    }

    @Test
    void findsACycleButAllowsADiamond() {
        String file = """
                {steps: [{id: 'top', server: 's', tool: 't', after: ['left', 'right']},
                         {id: 'left', server: 's', tool: 't', after: 'base'},
                         {id: 'right', server: 's', tool: 't', after: 'base'},
                         {id: 'base', server: 's', tool: 't', after: [@]}]}""";

        assertThat(read(file.replace("@", "")).plan().steps()).hasSize(4);
        assertRefused(file.replace("@", "'left'"), "/steps/3/after/0", "could ever run: \"left\", \"base\"");
    }

    @Test
    void boundsTheSteps() {
        assertThat(read(withSteps(200)).plan().steps()).hasSize(200);
        assertRefused(withSteps(201), "/steps", "has 201 steps; the limit is 200");
    }

    @Test
    void boundsThePatternsTogether() {
        String patterned = withSteps(200).replace("tool: 't'", "tool: 't', arguments: {x: {pattern: '[a-z]{1,@}'}}");

        assertThat(read(patterned.replace("@", "255")).plan().steps()).hasSize(200);
        assertThatExceptionOfType(InvalidFieldException.class)
                .isThrownBy(() -> read(patterned.replace("@", "1000")))
                .withMessageContaining("too large together");
    }

    private static String withSteps(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> "{id: 's" + i + "', server: 's', tool: 't'}")
                .collect(Collectors.joining(",", "{steps: [", "]}"));
    }

    private static String constraining(String constraint) {
        return "{steps: [{id: 'a', server: 's', tool: 't', arguments: {x: " + constraint + "}}]}";
    }

    private static PlanDraft read(String file) {
        return PlanDraft.read(Loose.field(file), PlanLimits.DEFAULT);
    }

    private static void assertRefused(String file, String pointer, String cause) {
        assertThatExceptionOfType(InvalidFieldException.class)
                .isThrownBy(() -> read(file))
                .withMessageContaining(cause)
                .extracting(InvalidFieldException::pointer)
                .isEqualTo(pointer);
    }
}
