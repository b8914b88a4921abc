package dev.plangate.approval.webhook;

import dev.plangate.approval.Arrival;
import dev.plangate.approval.ItemKind;
import dev.plangate.config.WebhookSettings;
import dev.plangate.document.Json;
import dev.plangate.document.Plurals;
import dev.plangate.document.WireNames;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** What has begun to wait since the last post. It counts everything and keeps a few ids, so its size is bounded. */
final class News {
    static final int MOST_LISTED = 20;

    /** So that one agent's flood leaves room for the others. New tools count as one agent. */
    static final int MOST_OF_AN_AGENT = 5;

    private final List<Arrival> listed = new ArrayList<>();
    private final Map<ItemKind, Long> counts = new EnumMap<>(ItemKind.class);

    void add(Arrival arrival) {
        counts.merge(arrival.kind(), 1L, Long::sum);
        long own = listed.stream()
                .filter(other -> agentOf(other).equals(agentOf(arrival)))
                .count();
        if (listed.size() < MOST_LISTED && own < MOST_OF_AN_AGENT) {
            listed.add(arrival);
        }
    }

    long count() {
        return counts.values().stream().mapToLong(Long::longValue).sum();
    }

    /** Only the gateway's own words, ids and links. */
    JsonNode toJson(WebhookSettings.Format format, String console, Instant time) {
        if (format == WebhookSettings.Format.SLACK) {
            return Json.object().put("text", forSlack(console)).put("unfurl_links", false);
        }
        ObjectNode post = Json.object().put("type", "approvals.waiting").put("timestamp", time.toString());
        ArrayNode items = post.putObject("data")
                .put("count", count())
                .put("url", console + "/")
                .putArray("items");
        listed.forEach(arrival -> items.addObject()
                .put("id", arrival.id())
                .put("kind", WireNames.of(arrival.kind()))
                .put("url", link(console, arrival)));
        return post;
    }

    private String forSlack(String console) {
        String root = console.replace("&", "&amp;");
        String what = counts.entrySet().stream()
                .map(kind -> Plurals.counted(kind.getValue(), WireNames.of(kind.getKey())))
                .collect(Collectors.joining(", "));
        StringBuilder text = new StringBuilder("Waiting for a person in plangate: " + what + ".");
        listed.forEach(arrival ->
                text.append("\n• <" + link(root, arrival) + "|Review the " + WireNames.of(arrival.kind()) + ">"));
        if (count() > listed.size()) {
            text.append("\n• <" + root + "/|" + (count() - listed.size()) + " more in the inbox>");
        }
        return text.toString();
    }

    private static String link(String console, Arrival arrival) {
        return console + "/approvals/" + arrival.id();
    }

    private static String agentOf(Arrival arrival) {
        return arrival.run() == null ? "" : arrival.run().agent();
    }
}
