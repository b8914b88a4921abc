package dev.plangate.fuzz;

import dev.plangate.contract.Contracts;
import dev.plangate.contract.DeclaredContracts;
import dev.plangate.contract.InvalidToolException;
import dev.plangate.contract.Tool;
import dev.plangate.contract.ToolDefinition;
import dev.plangate.document.BadInputException;
import dev.plangate.facts.Call;
import dev.plangate.protocol.MirroredParams;
import dev.plangate.review.input.ReviewInput;
import dev.plangate.review.text.Credentials;
import tools.jackson.databind.JsonNode;

/** Reads a tool's definition, then arguments: the review of its text, its schema, its contract and a call's facts. */
final class ToolOracle {
    private ToolOracle() {}

    static void check(Input input) {
        Expect.unless(BadInputException.class, () -> ReviewInput.review("input.json", input.field(0)));
        var unused = Credentials.mask(input.text());
        Expect.unless(InvalidToolException.class, () -> ToolDefinition.of(input.json(0)))
                .map(definition -> Tool.of("s", definition, Contracts.of("s", definition, DeclaredContracts.NONE)))
                .ifPresent(tool -> checkCall(tool, input.json(1)));
    }

    private static void checkCall(Tool tool, JsonNode arguments) {
        JsonNode sent = arguments.deepCopy();
        if (tool.schema().validate(arguments).isEmpty()) {
            Call call = Call.of(tool, arguments, Tools.PATHS);
            Expect.that(
                    tool.contract().reachableTiers().contains(call.consequence()),
                    "the tier was foreseen",
                    call.consequence());
            MirroredParams mirrored = MirroredParams.of(tool.definition().inputSchema());
            if (!arguments.toString().codePoints().anyMatch(c -> Character.getType(c) == Character.SURROGATE)) {
                Expect.same(mirrored.mismatch(mirrored.headers(arguments), arguments), null, "headers and arguments");
            }
        }
        Expect.same(arguments, sent, "the arguments before and after judging");
    }
}
