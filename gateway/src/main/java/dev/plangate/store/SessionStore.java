package dev.plangate.store;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** MCP sessions. Ending one, by either way, ends its session approvals. */
public interface SessionStore {
    /** False, with nothing written, when the agent already has {@code agentLimit} sessions. */
    CompletableFuture<Boolean> create(StoredSession session, int agentLimit);

    CompletableFuture<Optional<StoredSession>> find(String id);

    /** Notes in memory that the session is in use now; a later batch writes it. */
    void touch(String id);

    /** False when there was no such session. Session approvals under that id end even then. */
    CompletableFuture<Boolean> end(String id);

    /** Ends the sessions that were last seen longer ago than {@code idle}, and gives their ids. */
    CompletableFuture<List<String>> expireIdle(Duration idle);

    /** The listener hears each ended id before the future that ended it completes. It must be brief. */
    void onEnded(Consumer<String> listener);
}
