package dev.plangate.fuzz;

import dev.plangate.contract.Tool;
import dev.plangate.document.Json;
import dev.plangate.facts.Call;
import dev.plangate.provenance.Ledger;
import dev.plangate.provenance.Notes;
import dev.plangate.provenance.Origin;
import dev.plangate.provenance.Said;
import dev.plangate.provenance.Tracer;
import dev.plangate.provenance.Tracing;
import java.nio.ByteBuffer;
import java.util.List;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectWriter;

/** Reads the text before and after a planted value. No surroundings, and no way to escape JSON, may hide the value. */
final class ProvenanceOracle {
    private static final Tool VAULT = Tools.tool("vault", "{consequence: read, sensitive: true, output: trusted}");
    private static final Tool LIST = Tools.tool("list", "{consequence: read, output: names}");
    private static final String PLANTED = "https://planted.example.org/in/4711";
    private static final String SECRET =
            "the launch moves to Lisbon on the ninth of March, says the sealed board minute";
    private static final ObjectWriter PLAIN = Json.MAPPER.writer();
    private static final ObjectWriter ESCAPING =
            PLAIN.with(JsonWriteFeature.ESCAPE_NON_ASCII).with(JsonWriteFeature.ESCAPE_FORWARD_SLASHES);

    private ProvenanceOracle() {}

    static void check(Input input) {
        ObjectWriter writer = input.bytes().length % 2 == 0 ? PLAIN : ESCAPING;
        Ledger untrusted = after(Tools.READ, around(input, PLANTED), writer);
        Expect.that(!trace(untrusted, "url", PLANTED).findings().isEmpty(), "a planted target is found");
        for (String argument : List.of("url", "path", "to", "run", "id")) {
            var unused = trace(untrusted, argument, input.field(0));
        }
        var unused = after(LIST, input.text(), writer);

        Ledger sensitive = after(VAULT, around(input, SECRET), writer);
        Expect.that(Tracer.outflow(sensitive, text(SECRET), "out", false) != null, "a secret among text is marked");
        Expect.that(
                Tracer.outflow(after(VAULT, SECRET, writer), text(around(input, SECRET)), "out", false) != null,
                "a secret is found among text");
    }

    private static String around(Input input, String value) {
        return input.field(0) + "\n" + value + "\n" + input.field(1);
    }

    private static JsonNode text(String text) {
        return Json.object().put("type", "text").put("text", text);
    }

    private static Ledger after(Tool tool, String result, ObjectWriter writer) {
        Ledger ledger = new Ledger(new byte[16]);
        Call call = Call.of(tool, Json.object(), Tools.PATHS);
        Origin origin = Origin.ofCall(call, "call", List.of(), Tracer.trace(ledger, call, argument -> false, false));
        Said said = new Said(
                List.of(ByteBuffer.wrap(writer.writeValueAsBytes(Json.array().add(text(result))))), null);
        for (byte[] page : Notes.of(ledger, origin, said, Integer.MAX_VALUE)) {
            ledger.add(ledger.version() + 1, page);
        }
        return ledger;
    }

    private static Tracing trace(Ledger ledger, String argument, String value) {
        Call call = Call.of(Tools.SEND, Json.object().put(argument, value), Tools.PATHS);
        return Tracer.trace(ledger, call, name -> false, false);
    }
}
