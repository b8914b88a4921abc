package dev.plangate.host.bridge;

import dev.plangate.protocol.Mcp;
import dev.plangate.protocol.Message;
import dev.plangate.protocol.RawJson;
import dev.plangate.protocol.RawObject;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** The requests that servers have put to the host. An answer meant for a lost session must not reach the next one. */
final class Questions {
    private static final int MOST = 1_024;

    private final Deque<RawJson> open = new ArrayDeque<>();
    private final Deque<RawJson> withdrawn = new ArrayDeque<>();

    synchronized void notice(Packet toHost) {
        for (Message message : toHost.messages()) {
            if (message instanceof Message.Request request) {
                withdrawn.removeIf(request.id()::isSameId);
                keep(open, RawJson.wrap(request.id().toBytes()));
            }
        }
    }

    /** Whether this answer should be passed on. */
    synchronized boolean settle(Message.Response answer) {
        RawJson id = answer.id();
        return id == null || open.removeIf(id::isSameId) || !withdrawn.removeIf(id::isSameId);
    }

    /** Gives the cancellations that tell the host so. */
    synchronized List<Message.Notification> withdrawAll() {
        List<RawJson> ids = List.copyOf(open);
        open.clear();
        ids.forEach(id -> keep(withdrawn, id));
        RawObject reason = RawObject.EMPTY.with("reason", RawJson.of("The gateway lost this session."));
        return ids.stream()
                .map(id -> new Message.Notification(Mcp.CANCELLED, reason.with("requestId", id)))
                .toList();
    }

    private static void keep(Deque<RawJson> ids, RawJson id) {
        if (ids.size() == MOST) {
            ids.removeFirst();
        }
        ids.addLast(id);
    }
}
