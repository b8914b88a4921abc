package dev.plangate.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.contract.Tool;
import dev.plangate.decision.Reason;
import dev.plangate.facts.Call;
import dev.plangate.facts.PathFact;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A server that fills in a null or omitted object uses the targets in its default, so they are judged. */
class ParentDefaultsTest {
    private static final String CONTRACT = "{consequence: 'read', arguments: {'options/path': 'read_path'}}";

    private static Tool tool(String contract, String options) {
        return Cases.tool("list", contract, "{options: " + options + "}");
    }

    private static String under(String folder) {
        return "{'options/path': {under: '" + folder + "', optional: true}}";
    }

    private static List<Reason> grantViolations(String constraints, Call call) {
        return ArgumentConstraints.read(Loose.field(constraints)).violations(call);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {default: {path: '/a/x'}, properties: {path: {}}}    | {options: null}
            {default: {}, properties: {path: {default: '/a/x'}}} | {options: null}
            {default: {}, properties: {path: {default: '/a/x'}}} | {}
            """)
    void aTargetInTheDefaultIsJudgedAndMustBeNamed(String options, String arguments) {
        Call call = Cases.call(tool(CONTRACT, options), arguments);

        assertThat(call.facts().paths()).extracting(PathFact::path).containsExactly("/a/x");
        Cases.assertFault(Cases.match("", call), "has a default that the call would use");
        Cases.assertFault(Cases.match("arguments: " + under("/b"), call), "not under");
        Cases.assertFault(Cases.match("arguments: " + under("/a"), call), null);
        Cases.assertFault(Cases.match("arguments: {options: {any: true, optional: true}}", call), null);

        Call withoutRoles = Cases.call(tool("{consequence: 'read'}", options), arguments);
        assertThat(grantViolations(under("/b"), withoutRoles))
                .extracting(Reason::argument)
                .containsExactly("options/path");
        assertThat(grantViolations(under("/a"), withoutRoles)).isEmpty();
    }

    @Test
    void aNullObjectWhoseDefaultHoldsNoTargetPasses() {
        Call call = Cases.call(tool(CONTRACT, "{default: {depth: 1, path: null}}"), "{options: null}");

        Cases.assertFault(Cases.match("", call), null);
        assertThat(grantViolations(under("/b"), call)).isEmpty();
    }
}
