package dev.plangate.store;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Questions to people, and their answers. {@link CallStore} spends an answer of {@code once}. Held arguments are
 * erased as soon as an approval stops waiting; the rest is remembered for a while, to explain a late answer.
 */
public interface ApprovalStore {
    /** A session approval, with the question that it answered. */
    record Granted(SessionGrant grant, StoredApproval approval) {}

    /**
     * Gives the call's unexpired approval, waiting or kept, and moves a waiting one to the candidate's session. If
     * there is none, stores the candidate; or gives nothing, when {@code agentLimit} of the agent's are waiting.
     */
    CompletableFuture<Optional<StoredApproval>> openOrJoin(
            StoredApproval candidate, byte[] sealedArguments, int agentLimit);

    CompletableFuture<Optional<StoredApproval>> find(String id);

    /** The denial that is kept for this call's next coming. */
    CompletableFuture<Optional<StoredApproval>> keptDenial(CallKey call);

    /** Empty once the approval has stopped waiting. */
    CompletableFuture<Optional<byte[]>> sealedArguments(String id);

    /** The oldest unexpired approvals that wait; fewer than {@code limit} if their questions are very long. */
    CompletableFuture<List<StoredApproval>> waiting(int limit);

    /** Approvals past their expiry that have not been ended. */
    CompletableFuture<List<StoredApproval>> overdue(int limit);

    /**
     * Writes the reply, the grant and the record if the approval is still waiting and unexpired, and gives it as it
     * now is. Otherwise writes nothing and gives nothing.
     */
    CompletableFuture<Optional<StoredApproval>> answer(
            String id, StoredApproval.Reply reply, @Nullable SessionGrant grant, AuditEntry entry);

    /** Ends the approval and writes the record if it is still waiting; otherwise false. */
    CompletableFuture<Boolean> expire(String id, AuditEntry entry);

    /** Ends the approval if its answer is being kept. */
    CompletableFuture<Void> useUp(String id);

    /** The unexpired grants, oldest first. */
    CompletableFuture<List<SessionGrant>> grants();

    /** The unexpired grant that this approval gave. */
    default CompletableFuture<Optional<SessionGrant>> grant(String approvalId) {
        return grants().thenApply(all -> all.stream()
                .filter(grant -> grant.approvalId().equals(approvalId))
                .findFirst());
    }

    /** The unexpired grants, newest first; fewer than {@code limit} if their questions are very long. */
    CompletableFuture<List<Granted>> granted(int limit);

    CompletableFuture<Void> removeGrant(String approvalId);

    /** Removes the grant and writes the record if it is in force; otherwise false. */
    CompletableFuture<Boolean> revokeGrant(String approvalId, AuditEntry entry);

    /** The listener hears each revoked grant's approval id before the future completes. It must be brief. */
    void onGrantRevoked(Consumer<String> listener);
}
