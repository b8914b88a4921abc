package dev.plangate.plan;

import dev.plangate.document.Field;
import dev.plangate.document.SafeText;
import dev.plangate.document.Spelling;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;

/** Checks that every step can have its turn: {@code after} names only known steps, and forms no cycle. */
final class StepOrder {
    private record Visit(String id, Iterator<Field> after) {}

    private StepOrder() {}

    /** Searches depth first on a stack of its own, since the number of steps is configurable. */
    static void check(Map<String, Field> stepsById) {
        Set<String> seen = new HashSet<>();
        Set<String> finished = new HashSet<>();
        Deque<Visit> trail = new ArrayDeque<>();
        stepsById.forEach((start, step) -> {
            if (seen.add(start)) {
                trail.addLast(visit(start, step));
            }
            while (!trail.isEmpty()) {
                if (!trail.getLast().after.hasNext()) {
                    finished.add(trail.removeLast().id);
                    continue;
                }
                Field mention = trail.getLast().after.next();
                String id = mention.text();
                Field earlier = stepsById.get(id);
                if (earlier == null) {
                    throw mention.error(
                            "no step has the id " + SafeText.quote(id) + Spelling.suggestion(id, stepsById.keySet()));
                }
                if (seen.add(id)) {
                    trail.addLast(visit(id, earlier));
                } else if (!finished.contains(id)) {
                    throw mention.error("forms a cycle, so none of these steps could ever run: " + cycle(trail, id));
                }
            }
        });
    }

    private static Visit visit(String id, Field step) {
        return new Visit(id, step.get("after").items().iterator());
    }

    private static String cycle(Deque<Visit> trail, String first) {
        return Names.listed(
                trail.stream().map(Visit::id).dropWhile(id -> !id.equals(first)).toList(), SafeText::quote);
    }
}
