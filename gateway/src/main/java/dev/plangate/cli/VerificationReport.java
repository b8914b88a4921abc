package dev.plangate.cli;

import static dev.plangate.document.Plurals.counted;

import dev.plangate.audit.Cut;
import dev.plangate.audit.Verification;
import dev.plangate.audit.Verification.Problem;
import dev.plangate.audit.Verification.Unclosed;
import dev.plangate.audit.Witness;
import dev.plangate.document.Json;
import dev.plangate.document.SafeText;
import dev.plangate.store.ChainHead;
import java.io.PrintWriter;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** What {@code audit verify} found, for people and for scripts. */
final class VerificationReport {
    private VerificationReport() {}

    static void print(Verification result, PrintWriter out) {
        for (Problem problem : result.problems()) {
            ChainHead place = problem.place();
            String claimed =
                    place == null ? "" : " (chain " + SafeText.excerpt(place.chain()) + ", seq " + place.seq() + ")";
            out.println("line " + problem.line() + claimed + ": " + problem.message());
        }
        ChainHead head = result.head();
        if (head == null) {
            out.println("FAILED: the store holds no audit record, though every start writes one. They were removed.");
        } else if (result.isVerified()) {
            out.println("OK: verified " + counted(result.records() - result.unsignedTail(), "record") + " in "
                    + counted(result.chains(), "chain") + ", with " + counted(result.signatures(), "signature") + ".");
            Cut cut = result.cut();
            if (cut != null) {
                out.println(describe(cut));
            }
            result.unclosed().forEach(chain -> out.println(describe(chain)));
            out.println("The log ends at chain " + SafeText.excerpt(head.chain()) + ", seq " + head.seq() + ", hash "
                    + head.hash() + ".");
        } else {
            out.println("FAILED: " + counted(result.problemCount(), "problem") + " in "
                    + counted(result.records(), "record")
                    + (result.problemCount() > result.problems().size() ? "; the first are shown." : "."));
        }
    }

    private static String describe(Cut cut) {
        return "Retention has removed " + counted(cut.records(), "earlier record") + ", up to " + cut.through()
                + (cut.problems() == 0 ? "." : ", with " + counted(cut.problems(), "problem") + " among them.");
    }

    static String describe(Witness witness) {
        return "Compared with the copy's last signed record in " + counted(witness.chains(), "chain") + "."
                + (witness.passedOver() == 0
                        ? ""
                        : " Passed over " + counted(witness.passedOver(), "record")
                                + " whose signature does not hold.");
    }

    private static String describe(Unclosed chain) {
        String name = "Chain " + SafeText.excerpt(chain.chain());
        String tail = "It ends with " + counted(chain.unsigned(), "unsigned record");
        if (chain.continued()) {
            return name + " did not close: its gateway was killed, or a backup was taken while it ran."
                    + (chain.unsigned() == 0 ? "" : " " + tail + ", for which only another chain vouches.");
        }
        return name + " is not closed: its gateway is running or was killed, or the log was cut short."
                + (chain.unsigned() == 0
                        ? ""
                        : " " + tail + ", whose hashes hold but which anyone could have written.");
    }

    static ObjectNode toJson(Verification result) {
        ObjectNode json = Json.object()
                .put("verified", result.isVerified())
                .put("records", result.records())
                .put("chains", result.chains())
                .put("signatures", result.signatures())
                .put("unsigned_tail", result.unsignedTail())
                .put("problem_count", result.problemCount());
        ArrayNode problems = json.putArray("problems");
        for (Problem problem : result.problems()) {
            ObjectNode item = problems.addObject().put("line", problem.line());
            if (problem.place() != null) {
                item.put("chain", problem.place().chain())
                        .put("seq", problem.place().seq());
            }
            item.put("message", problem.message());
        }
        ArrayNode unclosed = json.putArray("unclosed");
        result.unclosed()
                .forEach(chain -> unclosed.addObject()
                        .put("chain", chain.chain())
                        .put("seq", chain.lastSeq())
                        .put("unsigned", chain.unsigned())
                        .put("continued", chain.continued()));
        Cut cut = result.cut();
        if (cut != null) {
            json.putObject("pruned")
                    .put("records", cut.records())
                    .put("through", cut.through().toString())
                    .put("problems", cut.problems());
        }
        ChainHead head = result.head();
        if (head != null) {
            json.putObject("head")
                    .put("chain", head.chain())
                    .put("seq", head.seq())
                    .put("hash", head.hash());
        }
        return json;
    }
}
