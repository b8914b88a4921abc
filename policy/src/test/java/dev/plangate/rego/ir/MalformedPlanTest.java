package dev.plangate.rego.ir;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plangate.document.Json;
import dev.plangate.rego.value.NullValue;
import dev.plangate.rego.value.NumberValue;
import dev.plangate.rego.value.ObjectValue;
import dev.plangate.rego.value.Value;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Plans that OPA's compiler would not write. Single quotes stand for double ones. */
class MalformedPlanTest {
    private static final String RESULT = """
            {'type':'MakeObjectStmt','stmt':{'target':3}},
            {'type':'ObjectInsertStmt','stmt':{'key':{'type':'string_index','value':0},'value':{'type':'local','value':2},'object':3}},
            {'type':'ResultSetAddStmt','stmt':{'value':3}}""";
    private static final String CALL_SELF =
            "{'type':'CallStmt','stmt':{'func':'f','args':[{'type':'local','value':0},{'type':'local','value':1}],'result':2}}";

    private static JsonNode plan(String statements) {
        String plan = """
                {'static':{'strings':[{'value':'result'},{'value':'7'}],'builtin_funcs':[{'name':'upper'}]},
                 'plans':{'plans':[{'name':'e','blocks':[{'stmts':[%s]}]}]},
                 'funcs':{'funcs':[{'name':'f','params':[0,1],'return':2,'blocks':[{'stmts':[%s]}]}]}}""";
        return Json.parse(plan.formatted(statements, CALL_SELF).replace('\'', '"'));
    }

    private static Optional<Value> evaluate(String statements) {
        return CompiledPolicy.load(plan(statements)).evaluate("e", NullValue.NULL, ObjectValue.EMPTY);
    }

    @ParameterizedTest
    @ValueSource(strings = {"Index", "index"})
    void aWellFormedPlanRuns(String spelling) {
        assertThat(evaluate("{'type':'NopStmt','stmt':{}},{'type':'MakeNumberRefStmt','stmt':{'" + spelling
                        + "':1,'target':2}}," + RESULT))
                .contains(NumberValue.of(7));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'type':'TeleportStmt','stmt':{}}                                      | unknown type "TeleportStmt"
            {'type':'NopStmt'}                                                     | NopStmt must be an object
            {'type':'BreakStmt','stmt':{'index':1,'row':4}}                        | BreakStmt from row 4, index leads out
            {'type':'MakeNullStmt','stmt':{'target':-1}}                           | target must be a whole number from 0
            {'type':'MakeNullStmt','stmt':{}}                                      | target must be a whole number from 0
            {'type':'MakeNumberRefStmt','stmt':{'Index':2,'target':2}}             | there is no string 2
            {'type':'MakeNumberRefStmt','stmt':{'Index':0,'target':2}}             | "result" is not a number
            {'type':'IsSetStmt','stmt':{'source':{'type':'global','value':0}}}     | must be local, bool or string_index
            {'type':'BlockStmt','stmt':{'blocks':3}}                               | blocks must be a list
            {'type':'CallStmt','stmt':{'func':'upper','args':[],'result':2}}       | no function "upper" with 0 parameters
            {'type':'CallStmt','stmt':{'func':'f','args':[],'result':2}}           | no function "f" with 0 parameters
            {'type':'CallStmt','stmt':{'func':'time.now_ns','args':[],'result':2}} | no function "time.now_ns"
            """)
    void aBadStatementIsRefusedWithItsCause(String statement, String cause) {
        assertThatThrownBy(() -> CompiledPolicy.load(plan(statement)))
                .isInstanceOf(InvalidPolicyException.class)
                .hasMessageContaining(cause);
    }

    @ParameterizedTest
    @ValueSource(strings = {"null", "[]", "{}", "{\"static\":{}}", "{\"static\":{},\"plans\":{}}"})
    void whatIsNoPlanIsRefused(String json) {
        assertThatThrownBy(() -> CompiledPolicy.load(Json.parse(json)))
                .isInstanceOf(InvalidPolicyException.class)
                .hasMessageStartingWith("the plan is malformed");
    }

    @Test
    void recursionEndsAtTheBoundOnDepth() {
        assertThatThrownBy(() -> evaluate(CALL_SELF)).hasMessageContaining("more than 200 deep");
    }

    @Test
    void aLocalThatIsNeverAssignedIsUndefined() {
        assertThat(evaluate(RESULT)).isEmpty();
    }

    @Test
    void aCollectionCannotBePutInsideItself() {
        String append = "{'type':'ArrayAppendStmt','stmt':{'array':2,'value':{'type':'local','value':%d}}},";
        assertThat(evaluate("{'type':'MakeArrayStmt','stmt':{'target':2}}," + append.formatted(0) + append.formatted(2)
                        + RESULT))
                .contains(Terms.parse("[null, [null]]"));
    }
}
