package dev.plangate.demo;

import dev.plangate.audit.Verification;
import dev.plangate.decision.Reason;
import dev.plangate.demo.Page.Style;
import dev.plangate.document.Json;
import dev.plangate.document.SafeText;
import dev.plangate.document.WireNames;
import dev.plangate.plan.SignedPlan;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One thing that happened, for people and for programs. A scene shows what was seen, expected or not. */
public interface Scene {
    void print(Page page);

    ObjectNode toJson();

    private static ObjectNode json(String scene) {
        return Json.object().put("scene", scene);
    }

    private static void printReasons(Page page, List<Reason> reasons) {
        reasons.forEach(reason -> page.detail(reason.code() + ": " + reason.message()));
    }

    record Opening(String url, List<String> tools) implements Scene {
        @Override
        public void print(Page page) {
            page.paragraph("A real plangate gateway is running at " + url + ",");
            page.paragraph("between a scripted agent and an MCP server with " + tools.size() + " tools:");
            page.paragraph(String.join(", ", tools) + ".");
        }

        @Override
        public ObjectNode toJson() {
            return json("opening").put("url", url).set("tools", Json.array(tools));
        }
    }

    record Heading(String text) implements Scene {
        @Override
        public void print(Page page) {
            page.heading(text);
        }

        @Override
        public ObjectNode toJson() {
            return json("heading").put("text", text);
        }
    }

    /** The header and claims are those of the token that {@code verified} came from. */
    record Signed(SignedPlan verified, JsonNode header, JsonNode claims) implements Scene {
        @Override
        public void print(Page page) {
            page.row(Style.PLAIN, "goal", claims.path("goal").asString());
            String label = "steps";
            for (JsonNode step : claims.path("steps")) {
                page.row(Style.PLAIN, label, describe(step));
                label = "";
            }
            page.row(
                    Style.GOOD,
                    "SIGNED",
                    header.path("alg").asString() + ", for the agent " + verified.agent() + ", approved by "
                            + verified.approver() + ", until " + expiry());
        }

        @Override
        public ObjectNode toJson() {
            return json("plan")
                    .put("id", verified.id())
                    .put("algorithm", header.path("alg").asString())
                    .put("agent", verified.agent())
                    .put("approver", verified.approver())
                    .put("expires", expiry())
                    .put("goal", claims.path("goal").asString())
                    .set("steps", claims.path("steps"));
        }

        private String expiry() {
            return verified.expiry().truncatedTo(ChronoUnit.SECONDS).toString();
        }

        private static String describe(JsonNode step) {
            List<String> limits = new ArrayList<>();
            step.path("arguments")
                    .forEachEntry((argument, constraints) -> constraints.forEachEntry((kind, value) ->
                            limits.add(kind.equals("any") ? "any " + argument : argument + " " + kind + " " + value)));
            if (step.has("max_calls")) {
                limits.add("at most " + step.get("max_calls") + " call");
            }
            return step.path("tool").asString() + ": " + String.join(", ", limits);
        }
    }

    record Called(ToolUse use, boolean withPlan, boolean held, Outcome outcome) implements Scene {
        @Override
        public void print(Page page) {
            Style style = outcome.kind() == Outcome.Kind.ALLOWED ? Style.GOOD : Style.BAD;
            String answer = outcome.reasons().isEmpty()
                    ? " -> " + SafeText.quote(outcome.text().strip())
                    : "";
            page.row(style, outcome.kind().name(), use + answer + (withPlan || held ? "" : " (nobody was asked)"));
            printReasons(page, outcome.reasons());
        }

        @Override
        public ObjectNode toJson() {
            return json("call")
                    .setAll(use.toJson())
                    .put("with_plan", withPlan)
                    .put("held", held)
                    .put("outcome", WireNames.of(outcome.kind()))
                    .put("text", outcome.text())
                    .set("reasons", Reason.toJson(outcome.reasons()));
        }
    }

    /** An item of the console's queue. */
    record Held(JsonNode item) implements Scene {
        @Override
        public void print(Page page) {
            page.row(Style.WAITING, "HELD", ToolUse.fromJson(item).toString());
            printReasons(
                    page,
                    item.path("reasons").valueStream().map(Reason::fromJson).toList());
        }

        @Override
        public ObjectNode toJson() {
            return json("held").set("approval", item);
        }
    }

    /** {@code reach} is the console's own account of what the answer covers. */
    record Approved(String person, String answer, String reach) implements Scene {
        @Override
        public void print(Page page) {
            page.row(Style.GOOD, "APPROVED", person + " answers " + SafeText.quote(answer) + " on the console's API");
            page.detail(reach);
        }

        @Override
        public ObjectNode toJson() {
            return json("approved").put("person", person).put("answer", answer).put("reach", reach);
        }
    }

    record ServerSaw(List<ToolUse> received, List<ToolUse> refused) implements Scene {
        long refusedButReceived() {
            return refused.stream().filter(received::contains).count();
        }

        @Override
        public void print(Page page) {
            received.forEach(use -> page.row(Style.PLAIN, "received", use.toString()));
            boolean clean = refusedButReceived() == 0;
            page.row(
                    clean ? Style.GOOD : Style.BAD,
                    clean ? "CHECKED" : "FAILED",
                    refusedButReceived() + " of the " + refused.size() + " refused calls reached the server");
        }

        @Override
        public ObjectNode toJson() {
            ObjectNode json = json("server_log");
            json.putArray("received")
                    .addAll(received.stream().map(ToolUse::toJson).toList());
            return json.put("refused", refused.size()).put("refused_but_received", refusedButReceived());
        }
    }

    /** {@code decisions} are those of the log's decision records, in order. */
    record Audited(Verification verification, List<String> decisions) implements Scene {
        boolean isVerified() {
            return verification.isVerified() && verification.unsignedTail() == 0;
        }

        @Override
        public void print(Page page) {
            page.row(
                    Style.PLAIN,
                    "recorded",
                    decisions.stream()
                            .distinct()
                            .map(decision -> Collections.frequency(decisions, decision) + " " + decision)
                            .collect(Collectors.joining(", ", decisions.size() + " decisions: ", "")));
            page.row(
                    isVerified() ? Style.GOOD : Style.BAD,
                    isVerified() ? "VERIFIED" : "FAILED",
                    verification.records() + " hash-chained records, " + verification.signatures() + " signatures, "
                            + verification.problemCount() + " problems");
            verification
                    .problems()
                    .forEach(problem -> page.detail("line " + problem.line() + ": " + problem.message()));
        }

        @Override
        public ObjectNode toJson() {
            return json("audit")
                    .put("verified", isVerified())
                    .put("records", verification.records())
                    .put("signatures", verification.signatures())
                    .put("problem_count", verification.problemCount())
                    .set("decisions", Json.array(decisions));
        }
    }
}
