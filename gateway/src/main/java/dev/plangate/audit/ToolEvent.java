package dev.plangate.audit;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What happened to a tool's definition, or to a server's instructions or prompt. */
public enum ToolEvent {
    /** First seen, and waiting for a person. */
    PENDING,
    /** First seen, and trusted without a person. */
    PINNED,
    /** Taken from the lock file. */
    LOCKED,
    CHANGED,
    /** In use under another contract, which needed no second review. */
    CONTRACT_CHANGED,
    BLOCKED,
    /** Approved by the first of two admins. */
    ENDORSED,
    APPROVED,
    DENIED;

    /**
     * What was known when it happened.
     *
     * @param findings the ids of the rules that review triggered
     * @param reason why a block was overruled
     */
    public record Details(
            @Nullable String contractDigest,
            List<String> findings,
            @Nullable String endorsedBy,
            @Nullable String reason) {}
}
