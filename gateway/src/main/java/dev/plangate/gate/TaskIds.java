package dev.plangate.gate;

import dev.plangate.catalog.SharedNames;
import dev.plangate.protocol.Mcp;
import dev.plangate.protocol.RawObject;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** At the endpoint that serves every server, a task's id is {@code SERVER__ID}, since two servers may use the same. */
final class TaskIds {
    static final String MEMBER = "taskId";

    private TaskIds() {}

    static String forHost(Sender sender, String server, String id) {
        return sender.seesManyServers() ? server + SharedNames.SEPARATOR + id : id;
    }

    /** For a task's own description, wherever the revision puts it. */
    static RawObject forHost(Sender sender, String server, RawObject holder) {
        UnaryOperator<String> change = id -> forHost(sender, server, id);
        RawObject changed = inRelated(rewrite(holder, change), change);
        return holder.object("task").has(MEMBER)
                ? changed.with("task", rewrite(holder.object("task"), change))
                : changed;
    }

    /** For any other message, which may only say what task it belongs to. */
    static RawObject relatedForHost(Sender sender, String server, RawObject holder) {
        return inRelated(holder, id -> forHost(sender, server, id));
    }

    /** The task that a message says it belongs to. */
    static @Nullable String related(RawObject holder) {
        return holder.object(Mcp.META).object(Mcp.RELATED_TASK_META).string(MEMBER);
    }

    static RawObject relatedForServer(Sender sender, String server, RawObject holder) {
        String prefix = forHost(sender, server, "");
        return inRelated(holder, id -> id.startsWith(prefix) ? id.substring(prefix.length()) : id);
    }

    private static RawObject inRelated(RawObject holder, UnaryOperator<String> change) {
        RawObject related = holder.object(Mcp.META).object(Mcp.RELATED_TASK_META);
        return related.isEmpty() ? holder : holder.withMeta(Mcp.RELATED_TASK_META, rewrite(related, change));
    }

    private static RawObject rewrite(RawObject holder, UnaryOperator<String> change) {
        String id = holder.string(MEMBER);
        return id == null ? holder : holder.with(MEMBER, change.apply(id));
    }
}
