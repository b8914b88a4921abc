package dev.plangate.proposal;

import dev.plangate.card.Sentence;
import dev.plangate.contract.ArgumentPath;
import dev.plangate.document.Ascii;
import dev.plangate.document.Json;
import dev.plangate.facts.PathReader;
import dev.plangate.facts.UnreadableException;
import dev.plangate.facts.UrlReader;
import dev.plangate.plan.Step;
import dev.plangate.plan.Within;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** One step against the calls charged to it. A record may mask, cut or omit a value; the constraint then stays. */
final class StepExercise {
    private static final int MOST_LISTED = 5;
    private static final int MOST_SHOWN = 100;
    private static final List<String> KINDS =
            List.of("paths", "urls", "recipients", "commands", "resources", "amounts");

    private final Step step;
    private final List<Exercise.Use> uses;
    private final List<String> usedTools;

    private record Seen(String kind, JsonNode fact) {
        List<String> values() {
            return switch (kind) {
                case "paths" -> Constraints.texts(fact, "path");
                case "urls" -> Constraints.texts(fact, "url");
                case "recipients" -> Constraints.texts(fact, "addresses");
                case "commands" -> Constraints.texts(fact, "command");
                default -> Constraints.texts(fact, "value");
            };
        }

        boolean isWhole() {
            return fact.propertyNames().stream().noneMatch(key -> key.equals("also") || key.endsWith("_omitted"))
                    && values().stream()
                            .noneMatch(value -> value.endsWith("...") || value.contains("\\u") || value.contains("*"));
        }
    }

    StepExercise(Step step, List<Exercise.Use> uses) {
        this.step = step;
        this.uses = uses;
        this.usedTools = step.tools().stream()
                .filter(tool -> uses.stream().anyMatch(use -> use.tool().equals(tool)))
                .toList();
    }

    Exercise.StepUse use() {
        List<Exercise.ArgumentUse> arguments = step.arguments()
                .toJson()
                .propertyStream()
                .map(argument -> new Exercise.ArgumentUse(
                        argument.getKey(),
                        granted(argument.getKey(), argument.getValue()),
                        valuesOf(seenAt(argument.getKey())).stream()
                                .limit(MOST_SHOWN)
                                .toList()))
                .toList();
        List<String> unused =
                step.tools().stream().filter(tool -> !usedTools.contains(tool)).toList();
        return new Exercise.StepUse(
                step.id(), step.server(), step.maxCalls(), uses.size(), usedTools, unused, arguments);
    }

    /** What policy had left of it, where that was the same under every grant and for every tool. */
    private Sentence granted(String name, JsonNode constraint) {
        List<JsonNode> left = step.within().stream()
                .map(entry -> entry.arguments().toJson().path(name))
                .filter(each -> !Constraints.isAbsent(each))
                .distinct()
                .toList();
        boolean forAll = step.tools().stream()
                .allMatch(tool ->
                        step.within().stream().anyMatch(entry -> entry.tools().contains(tool)));
        Sentence asked = Phrases.condition(name, constraint);
        if (!forAll || left.size() != 1 || left.get(0).isMissingNode()) {
            return asked;
        }
        return Phrases.condition(name, ((ObjectNode) constraint.deepCopy()).setAll((ObjectNode) left.get(0)));
    }

    ObjectNode narrower(Set<String> usedSteps) {
        ObjectNode json = Json.object().put("id", step.id()).put("server", step.server());
        json.set("tool", usedTools.size() == 1 ? StringNode.valueOf(usedTools.get(0)) : Json.array(usedTools));
        step.arguments().toJson().forEachEntry((name, constraint) -> {
            if (usedTools.stream().anyMatch(tool -> takes(tool, name))) {
                json.withObjectProperty("arguments").set(name, narrower(name, constraint));
            }
        });
        if (step.allowsOtherArguments()) {
            json.put("other_arguments", "any");
        }
        json.put("max_calls", uses.size());
        List<String> after = step.after().stream().filter(usedSteps::contains).toList();
        return after.isEmpty() ? json : json.set("after", Json.array(after));
    }

    /** An approved step rules out, for each of its tools, the arguments that only its other tools have. */
    private boolean takes(String tool, String name) {
        List<Within> entries = step.within().stream()
                .filter(entry -> entry.tools().contains(tool))
                .toList();
        return entries.isEmpty()
                || !entries.stream()
                        .allMatch(entry ->
                                Constraints.isAbsent(entry.arguments().toJson().path(name)));
    }

    /** Keeps whatever the new test does not imply, so that the result is never wider than the step. */
    private JsonNode narrower(String name, JsonNode constraint) {
        List<Seen> seen = seenAt(name);
        boolean omitted = uses.stream()
                .anyMatch(use -> use.facts().propertyNames().stream().anyMatch(key -> key.endsWith("_omitted")));
        if (seen.isEmpty()
                || omitted
                || constraint.has("equals")
                || !seen.stream()
                        .allMatch(each -> each.kind().equals(seen.get(0).kind()) && isDirect(name, each))
                || uses.stream()
                        .anyMatch(use -> !Constraints.isOptional(constraint)
                                && takes(use.tool(), name)
                                && !mentions(use, name))) {
            return constraint;
        }
        ObjectNode tighter = tighter(seen.get(0).kind(), seen, constraint);
        if (tighter.isEmpty()) {
            return constraint;
        }
        ObjectNode kept = (ObjectNode) constraint.deepCopy();
        kept.remove(
                tighter.has("equals") || tighter.has("one_of")
                        ? List.of("any", "one_of", "under", "glob", "pattern")
                        : List.of("any"));
        return kept.setAll(tighter);
    }

    private static ObjectNode tighter(String kind, List<Seen> seen, JsonNode constraint) {
        List<String> values = valuesOf(seen);
        if (kind.equals("urls")) {
            return seen.stream().anyMatch(each -> each.fact().has("also")) ? Json.object() : hosts(values);
        }
        // A command's record keeps its words, and not how they were quoted.
        if (kind.equals("commands") || !seen.stream().allMatch(Seen::isWhole)) {
            return Json.object();
        }
        if (kind.equals("amounts")) {
            return Json.object()
                    .put(
                            "max",
                            values.stream()
                                    .map(BigDecimal::new)
                                    .max(Comparator.naturalOrder())
                                    .orElseThrow());
        }
        if (kind.equals("paths") && values.size() > MOST_LISTED) {
            String folder = commonFolder(values);
            boolean isInside = !constraint.has("under")
                    || Constraints.texts(constraint, "under").stream()
                            .anyMatch(outer -> PathReader.isUnder(folder, outer));
            if (isInside && !Folders.isRoot(folder) && !constraint.has("one_of")) {
                return Json.object().put("under", folder);
            }
        }
        // A record keeps a number as text, so both forms must pass.
        List<JsonNode> options = values.stream()
                .flatMap(value ->
                        !kind.equals("paths") && value.length() < 19 && Ascii.isDigits(value.replaceFirst("^-", ""))
                                ? Stream.<JsonNode>of(
                                        StringNode.valueOf(value), Json.object().numberNode(Long.parseLong(value)))
                                : Stream.<JsonNode>of(StringNode.valueOf(value)))
                .toList();
        if (options.size() > MOST_SHOWN || (constraint.has("one_of") && options.size() > values.size())) {
            return Json.object();
        }
        // Never equals, which would also lift the question before each call that deletes or spends.
        return Constraints.oneOf(options);
    }

    private static ObjectNode hosts(List<String> urls) {
        try {
            return Json.object()
                    .set(
                            "hosts",
                            Json.array(urls.stream()
                                    .map(url -> UrlReader.read("", url)
                                            .readings()
                                            .get(0)
                                            .hostAndPort())
                                    .distinct()
                                    .toList()));
        } catch (UnreadableException e) {
            return Json.object();
        }
    }

    private static String commonFolder(List<String> paths) {
        String folder = paths.get(0);
        for (String path : paths) {
            while (!Folders.isRoot(folder) && !PathReader.isUnder(path, folder)) {
                folder = folder.substring(0, Math.max(1, folder.lastIndexOf('/')));
            }
        }
        return folder;
    }

    private static boolean isDirect(String name, Seen seen) {
        return ArgumentNames.same(
                name, ArgumentNames.general(seen.fact().path("argument").asString()));
    }

    private static boolean mentions(Exercise.Use use, String name) {
        return factsAt(use, ArgumentPath.parse(name)).findAny().isPresent();
    }

    private List<Seen> seenAt(String name) {
        ArgumentPath path = ArgumentPath.parse(name);
        return uses.stream().flatMap(use -> factsAt(use, path)).toList();
    }

    private static Stream<Seen> factsAt(Exercise.Use use, ArgumentPath path) {
        return KINDS.stream()
                .flatMap(kind -> use.facts().path(kind).valueStream().map(fact -> new Seen(kind, fact)))
                .filter(seen -> path.covers(seen.fact().path("argument").asString("")));
    }

    private static List<String> valuesOf(List<Seen> seen) {
        return seen.stream().flatMap(each -> each.values().stream()).distinct().toList();
    }
}
