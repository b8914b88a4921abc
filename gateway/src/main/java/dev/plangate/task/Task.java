package dev.plangate.task;

import dev.plangate.document.Field;
import dev.plangate.document.Json;
import dev.plangate.document.SafeText;
import dev.plangate.document.WireNames;
import dev.plangate.store.RunRef;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A task as it is stored.
 *
 * @param person who started it
 * @param replica the gateway that works on it
 * @param approval what it waits for a person to answer: its plan, or one call
 * @param events the newest, in the gateway's own words; the last one of an ended task says why it ended
 * @param answer the executor's closing words, which nothing checks
 */
public record Task(
        String id,
        String goal,
        String agent,
        String person,
        String replica,
        Instant created,
        TaskStatus status,
        @Nullable String plan,
        @Nullable String approval,
        List<Event> events,
        @Nullable String answer) {
    /** Numbered from 1, so that a follower knows what it has seen. */
    public record Event(int number, Instant time, String text) {}

    private static final int MOST_EVENTS = 200;
    private static final int LONGEST_EVENT = 2_000;
    private static final int LONGEST_ANSWER = 16_000;

    RunRef run() {
        return RunRef.ofTask(agent, id);
    }

    String message() {
        return events.isEmpty() ? "" : events.get(events.size() - 1).text;
    }

    Task noting(Instant now, String text) {
        List<Event> more = new ArrayList<>(events.subList(events.size() < MOST_EVENTS ? 0 : 1, events.size()));
        more.add(new Event(
                events.isEmpty() ? 1 : events.get(events.size() - 1).number + 1, now, cut(text, LONGEST_EVENT)));
        return new Task(id, goal, agent, person, replica, created, status, plan, approval, List.copyOf(more), answer);
    }

    Task in(TaskStatus next, @Nullable String awaited) {
        return new Task(id, goal, agent, person, replica, created, next, plan, awaited, events, answer);
    }

    Task planned(String planId) {
        return new Task(id, goal, agent, person, replica, created, status, planId, approval, events, answer);
    }

    Task answered(@Nullable String words) {
        String kept = words == null ? null : cut(words, LONGEST_ANSWER);
        return new Task(id, goal, agent, person, replica, created, status, plan, approval, events, kept);
    }

    /** People script against this shape: add, never rename. */
    ObjectNode toJson() {
        ObjectNode json = headline().put("approval", approval).put("answer", answer);
        ArrayNode list = json.putArray("events");
        events.forEach(event -> list.addObject()
                .put("number", event.number)
                .put("time", event.time.toString())
                .put("text", event.text));
        return json;
    }

    /** What a list says of it. */
    public ObjectNode headline() {
        return Json.object()
                .put("id", id)
                .put("status", WireNames.of(status))
                .put("ended", status.hasEnded())
                .put("message", message())
                .put("goal", goal)
                .put("agent", agent)
                .put("run", run().label())
                .put("person", person)
                .put("created", created.toString())
                .put("plan", plan);
    }

    byte[] toStored() {
        return Json.bytes(toJson().put("replica", replica));
    }

    static Task fromStored(byte[] stored) {
        Field json = Field.root(Json.parse(stored));
        return new Task(
                json.get("id").text(),
                json.get("goal").text(),
                json.get("agent").text(),
                json.get("person").text(),
                json.get("replica").text(),
                Instant.parse(json.get("created").text()),
                json.get("status").choice(TaskStatus.class),
                json.get("plan").orNull(Field::text),
                json.get("approval").orNull(Field::text),
                json.get("events")
                        .list(event -> new Event(
                                (int) event.get("number").integer(1, Integer.MAX_VALUE),
                                Instant.parse(event.get("time").text()),
                                event.get("text").text())),
                json.get("answer").orNull(Field::text));
    }

    static String cut(String text, int longest) {
        if (text.length() <= longest) {
            return text;
        }
        String start = SafeText.start(text, longest);
        return start + " [" + (text.length() - start.length()) + " more characters are left out]";
    }
}
