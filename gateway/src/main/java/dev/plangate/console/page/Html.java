package dev.plangate.console.page;

import dev.plangate.approval.ItemKind;
import dev.plangate.approval.QueueItem;
import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The console's pages. Templates escape markup; the cards spell out characters that would hide. */
public final class Html {
    /** Of each kind. The rest appear as these are answered. */
    static final int MOST_SHOWN = 100;

    private static final TemplateEngine TEMPLATES =
            TemplateEngine.createPrecompiled(null, ContentType.Html, null, Html.class.getPackageName());

    private Html() {}

    public static String login(Frame frame, String next, @Nullable String error) {
        return render("login", Map.of("frame", frame, "next", next, "error", Objects.requireNonNullElse(error, "")));
    }

    public static String queue(Frame frame, List<QueueItem> items, Instant now) {
        return render(
                "queue",
                Map.of(
                        "frame",
                        frame,
                        "calls",
                        only(ItemKind.CALL, items),
                        "tools",
                        only(ItemKind.TOOL, items),
                        "now",
                        now));
    }

    public static String item(Frame frame, QueueItem item, Instant now) {
        return render("item", Map.of("frame", frame, "item", item, "now", now));
    }

    /** One item without a page round it. */
    public static String card(Frame frame, QueueItem item, Instant now) {
        return render("card", Map.of("frame", frame, "item", item, "now", now));
    }

    public static String notice(Frame frame, String title, String message) {
        return render("notice", Map.of("frame", frame, "title", title, "message", message));
    }

    private static List<QueueItem> only(ItemKind kind, List<QueueItem> items) {
        return items.stream().filter(item -> item.ref().kind() == kind).toList();
    }

    private static String render(String template, Map<String, Object> parameters) {
        StringOutput output = new StringOutput();
        TEMPLATES.render(template + ".jte", parameters, output);
        return output.toString();
    }
}
