package dev.plangate.bench;

import dev.plangate.document.Json;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/**
 * What one kind of run found, for scripts and for people.
 *
 * @param lines Markdown that also reads well in a terminal
 */
record Outcome(ObjectNode figures, List<String> lines, List<Goal> goals) {
    List<String> misses() {
        return goals.stream().filter(goal -> !goal.isMet()).map(Goal::verdict).toList();
    }

    String json() {
        return Json.pretty(figures.deepCopy().set("missed", Json.array(misses())));
    }

    String text() {
        List<String> all = new ArrayList<>(lines);
        if (!goals.isEmpty()) {
            all.add("");
            all.add(misses().isEmpty() ? "Every limit is met." : "Not met:\n");
            misses().forEach(miss -> all.add("- " + miss));
        }
        return String.join("\n", all);
    }
}
