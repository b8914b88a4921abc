package dev.plangate.approval;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.plangate.audit.AuditRecords;
import dev.plangate.audit.KeyedDigests;
import dev.plangate.audit.RecordIds;
import dev.plangate.contract.Consequence;
import dev.plangate.decision.Reason;
import dev.plangate.document.Json;
import dev.plangate.io.Futures;
import dev.plangate.key.KeyRing;
import dev.plangate.replica.Memory;
import dev.plangate.store.Answer;
import dev.plangate.store.ApprovalStore;
import dev.plangate.store.AuditEntry;
import dev.plangate.store.CallKey;
import dev.plangate.store.Replicas;
import dev.plangate.store.RunRef;
import dev.plangate.store.SessionGrant;
import dev.plangate.store.Store;
import dev.plangate.store.StoredApproval;
import dev.plangate.store.StoredApproval.Reply;
import dev.plangate.store.StoredApproval.State;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Asks people about calls. The store decides every race and holds every approval; this class only knows which calls
 * are being held for which. Thread-safe, and no method but {@link #start} blocks.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Each chain ends by handing its failure to a waiter or the log.
public final class CallApprovals implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(CallApprovals.class);
    private static final int MOST_SESSION_GRANTS = 10_000;

    private static final int SWEPT_AT_ONCE = 500;

    private final ApprovalStore store;

    private final Clock clock;
    private final ScheduledExecutorService scheduler;
    private final AuditRecords records;
    private final KeyedDigests digests;
    private final ArgumentSeal seal;
    private final WaitingList waitingList;
    private final SessionGrants grants = new SessionGrants(MOST_SESSION_GRANTS);
    private final HeldCalls held = new HeldCalls();
    private final Future<?> sweeps;
    private final Cache<String, Boolean> notesTold = Caffeine.newBuilder()
            .maximumSize(MOST_SESSION_GRANTS)
            .executor(Runnable::run)
            .build();
    private volatile Consumer<Arrival> arrivals = arrival -> {};
    private volatile Supplier<CompletableFuture<Void>> current = Futures::done;
    private volatile ApprovalLimits limits;

    private CallApprovals(
            Store store, KeyRing key, ApprovalLimits limits, Clock clock, ScheduledExecutorService scheduler) {
        this.store = store.approvals();

        this.limits = limits;
        this.clock = clock;
        this.scheduler = scheduler;
        this.records = new AuditRecords(clock);
        this.digests = new KeyedDigests(key);
        this.seal = new ArgumentSeal(key);
        this.waitingList = new WaitingList(this.store, seal, clock, scheduler);
        this.store.grants().join().forEach(this::remember);
        this.store.onGrantRevoked(grants::revoke);
        store.sessions().onEnded(grants::end);
        store.runs().onEnded(ended -> ended.heldCalls().forEach(this::release));
        this.sweeps = scheduler.scheduleWithFixedDelay(this::sweep, 1, 1, TimeUnit.SECONDS);
    }

    /** Blocks while session approvals are loaded. The scheduler also encrypts, so it must not be an event loop. */
    public static CallApprovals start(
            Store store, KeyRing key, ApprovalLimits limits, Clock clock, ScheduledExecutorService scheduler) {
        return new CallApprovals(store, key, limits, clock, scheduler);
    }

    /** From now on the answers that other replicas take count here too. */
    public void follow(Memory memory) {
        current = memory::whenCurrent;
        GrantFollower given = new GrantFollower(store, grants, this::remember);
        memory.onChange(Replicas.Change.APPROVAL, id -> given.takeIn(id).thenCompose(taken -> releaseIfSettled(id)));
        memory.onGap(() -> given.readAll().thenCompose(read -> {
            // One at a time, so that many held calls do not fill the store's queue.
            CompletableFuture<Void> looked = Futures.done();
            for (String id : held.approvalIds()) {
                looked = looked.thenCompose(previous -> releaseIfSettled(id));
            }
            return looked;
        }));
    }

    /** For approvals that are opened from now on. */
    public void adopt(ApprovalLimits next) {
        limits = next;
    }

    /** Ends the wait of every held call, so that it is judged by the rules that now stand. */
    public void judgeHeldCallsAgain() {
        held.all().forEach(waiter -> letGoOn(waiter, new WaitResult.JudgeAgain()));
    }

    /** Opens or joins the call's approval, and holds the call for the configured time. */
    public Wait ask(Question question) {
        return ask(question, limits.hold());
    }

    /** For a call that asks again, with what is left of its hold. */
    public Wait ask(Question question, Duration hold) {
        Waiter waiter = new Waiter(question, clock.instant().plus(hold));
        openOrJoin(waiter);
        return waiter;
    }

    /** The session approval that covers all these reasons, from memory. Not for a call that asks every time. */
    public Optional<SessionGrant> sessionApproval(
            String agent, String session, String server, String toolDigest, Consequence tier, List<Reason> reasons) {
        return grants.covering(
                agent, session, server, SessionGrants.subject(toolDigest, tier), reasons, clock.instant());
    }

    /** Uses up the denial that waits for this call, if there is one. */
    public CompletableFuture<Optional<WaitResult.Denied>> takeDenial(CallKey call) {
        return store.keptDenial(call).thenApply(kept -> kept.map(this::useUpDenial));
    }

    /** The oldest waiting calls that {@code visible} accepts, with their arguments as far as a fixed budget goes. */
    CompletableFuture<List<WaitingCall>> waiting(Predicate<Prompt> visible) {
        return waitingList.list(visible);
    }

    /** One waiting call, with its arguments however large. */
    CompletableFuture<Optional<WaitingCall>> find(String id) {
        return waitingList.find(id);
    }

    public CompletableFuture<Boolean> isWaiting(String id) {
        return store.find(id)
                .thenApply(found -> found.isPresent() && found.get().isWaitingAt(clock.instant()));
    }

    /** The prompt of an approval that waits or lately did, for checking who may answer it. */
    CompletableFuture<Optional<Prompt>> prompt(String id) {
        return store.find(id).thenApply(found -> found.map(Prompt::of));
    }

    /** The caller has checked that this person may answer. */
    CompletableFuture<AnswerResult> answer(String id, Answer answer, String person, @Nullable String note) {

        Reply reply = new Reply(answer, person, ApprovalLimits.keptOf(note));
        return store.find(id)
                .thenCompose(found -> found.isPresent() && found.get().isWaitingAt(clock.instant())
                        ? answer(found.get(), reply)
                        : CompletableFuture.completedFuture(tooLate(found)));
    }

    /** The note that came with a yes. Only the first to ask gets it, so that a session's calls do not all repeat it. */
    public CompletableFuture<Optional<String>> takeNote(String id) {
        return notesTold.asMap().putIfAbsent(id, true) != null
                ? CompletableFuture.completedFuture(Optional.empty())
                : store.find(id)
                        .thenApply(found -> found.map(StoredApproval::reply).map(Reply::note));
    }

    void onArrival(Consumer<Arrival> listener) {
        arrivals = listener;
    }

    /** Hands every held call back as pending. Their approvals stay in the store. */
    @Override
    public void close() {
        sweeps.cancel(false);
        held.close();
    }

    private CompletableFuture<AnswerResult> answer(StoredApproval approval, Reply reply) {
        Prompt prompt = Prompt.of(approval);
        if (reply.answer() == Answer.SESSION && !prompt.sessionOffered()) {
            return CompletableFuture.completedFuture(new AnswerResult.SessionNotAllowed());
        }
        SessionGrant grant = reply.answer() != Answer.SESSION
                ? null
                : new SessionGrant(
                        approval.id(),
                        prompt.agent(),
                        approval.session(),
                        prompt.server(),
                        SessionGrants.subject(prompt.toolDigest(), prompt.consequence()),
                        prompt.reasons(),
                        reply.person(),
                        clock.instant().plus(SessionGrants.LIFETIME));
        AuditEntry entry = records.approvalAnswered(prompt.subject(approval), reply);
        return store.answer(approval.id(), reply, grant, entry).thenCompose(answered -> {
            if (answered.isEmpty()) {
                return store.find(approval.id()).thenApply(CallApprovals::tooLate);
            }
            if (grant != null) {
                remember(grant);
            }
            release(answered.get());
            return CompletableFuture.completedFuture(new AnswerResult.Done());
        });
    }

    private static AnswerResult tooLate(Optional<StoredApproval> found) {
        if (found.isEmpty()) {
            return new AnswerResult.Unknown();
        }
        Reply reply = found.get().reply();
        return reply == null
                ? new AnswerResult.Expired()
                : new AnswerResult.AlreadyAnswered(reply.answer(), reply.person());
    }

    private void remember(SessionGrant grant) {
        grants.add(grant).ifPresent(evicted -> logFailure(store.removeGrant(evicted.approvalId())));
    }

    private void openOrJoin(Waiter waiter) {
        CompletableFuture.completedFuture(waiter.question())
                .thenComposeAsync(this::openOrJoin, scheduler)
                .thenAccept(opened -> opened.ifPresentOrElse(
                        approval -> join(waiter, approval),
                        () -> waiter.finish(new WaitResult.OverLimit(limits.waitingPerAgent()))))
                .exceptionally(failure -> fail(waiter, failure));
    }

    private CompletableFuture<Optional<StoredApproval>> openOrJoin(Question question) {
        Instant now = clock.instant();
        String id = RecordIds.next(now.toEpochMilli());
        StoredApproval candidate = new StoredApproval(
                id,
                question.call(),
                question.agent(),
                question.session(),
                Json.text(Prompt.of(question, digests).toJson()),
                question.arguments().length,
                now,
                now.plus(limits.expire()),
                State.WAITING,
                null);
        return store.openOrJoin(candidate, seal.seal(id, question.arguments()), limits.waitingPerAgent())
                .thenApply(opened -> {
                    if (opened.filter(approval -> approval.id().equals(id)).isPresent()) {
                        RunRef run = new RunRef(question.agent(), question.run());
                        arrivals.accept(new Arrival(id, ItemKind.CALL, run));
                    }
                    return opened;
                });
    }

    private void join(Waiter waiter, StoredApproval approval) {
        if (isOutdated(approval, waiter.question())) {
            (approval.state() == State.WAITING ? expire(approval) : store.useUp(approval.id()))
                    .thenRun(() -> openOrJoin(waiter))
                    .exceptionally(failure -> fail(waiter, failure));
            return;
        }
        Instant joined = clock.instant();
        if (approval.state() != State.WAITING) {
            settle(waiter, approval, () -> openOrJoin(waiter));
            return;
        }
        held.add(approval, waiter);
        waiter.approvalId().complete(approval.id());
        boolean expiresFirst = !approval.expires().isAfter(waiter.holdEnds());
        Duration left = Duration.between(joined, expiresFirst ? approval.expires() : waiter.holdEnds());
        Future<?> timer =
                scheduler.schedule(() -> timeUp(waiter, approval, expiresFirst), left.toNanos(), TimeUnit.NANOSECONDS);
        waiter.result().whenComplete((result, failure) -> timer.cancel(false));
        // An answer may have come between the commit and the line above that made this waiter known.
        logFailure(releaseIfSettled(approval.id()));
    }

    private CompletableFuture<Void> releaseIfSettled(String id) {
        return store.find(id)
                .thenAccept(found ->
                        found.filter(now -> now.state() != State.WAITING).ifPresent(this::release));
    }

    /** It was asked under other rules. A denial stands all the same. */
    private static boolean isOutdated(StoredApproval approval, Question question) {
        Reply reply = approval.reply();
        return (reply == null || reply.answer() != Answer.DENY)
                && !Prompt.of(approval).hasTermsOf(question);
    }

    private void timeUp(Waiter waiter, StoredApproval approval, boolean expired) {
        if (expired) {
            expire(approval).exceptionally(failure -> fail(waiter, failure));
        } else {
            waiter.finish(new WaitResult.Pending(approval.id(), approval.expires()));
        }
    }

    /** A call that must ask anew starts over, because its host has been given this approval's link. */
    private void release(StoredApproval settled) {
        held.take(settled.id())
                .forEach(waiter -> settle(waiter, settled, () -> letGoOn(waiter, new WaitResult.JudgeAgain())));
    }

    private void settle(Waiter waiter, StoredApproval approval, Runnable askAnew) {
        Question question = waiter.question();
        Reply reply = approval.reply();
        if (reply == null) {
            waiter.finish(new WaitResult.Expired(approval.id()));
        } else if (reply.answer() == Answer.DENY) {
            if (waiter.claim()) {
                waiter.result().complete(useUpDenial(approval));
            }
        } else if (!allows(approval, reply, question)) {
            if (!waiter.result().isDone()) {
                store.useUp(approval.id()).thenRun(askAnew).exceptionally(failure -> fail(waiter, failure));
            }
        } else if (reply.answer() == Answer.ONCE) {
            letGoOn(waiter, new WaitResult.GrantedOnce(approval.id(), reply.person()));
        } else {
            letGoOn(waiter, new WaitResult.GrantedForSession(approval.id(), reply.person()));
        }
    }

    /** The write is queued before the caller hears of the denial, so that its next try is a new question. */
    private WaitResult.Denied useUpDenial(StoredApproval denied) {
        Reply reply = Objects.requireNonNull(denied.reply());
        logFailure(store.useUp(denied.id()));
        return new WaitResult.Denied(denied.id(), reply.person(), reply.note());
    }

    /** The call is judged again by memory, which may have fallen behind the other replicas while it was held. */
    private void letGoOn(Waiter waiter, WaitResult result) {
        Futures.then(current.get(), sure -> waiter.finish(result), waiter::fail);
    }

    /** The same call may since have found a reason that the person never saw, or come from another session. */
    private static boolean allows(StoredApproval approval, Reply reply, Question question) {
        return SessionGrants.covers(Prompt.of(approval).reasons(), question.reasons())
                && (reply.answer() == Answer.ONCE
                        || (question.sessionOffered() && approval.session().equals(question.session())));
    }

    /** Ends what has expired. Nothing depends on its being punctual: every use of an approval checks the time. */
    CompletableFuture<Void> sweep() {
        return logFailure(store.overdue(SWEPT_AT_ONCE)
                .thenCompose(overdue -> Futures.whenAll(overdue.stream()
                        .map(approval ->
                                approval.state() == State.WAITING ? expire(approval) : store.useUp(approval.id())))));
    }

    /** If an answer came first, the held calls hear that answer instead. */
    private CompletableFuture<Void> expire(StoredApproval approval) {
        return store.expire(
                        approval.id(),
                        records.approvalExpired(Prompt.of(approval).subject(approval)))
                .thenCompose(expired -> store.find(approval.id()))
                .thenAccept(found -> release(found.orElse(approval)));
    }

    private static @Nullable Void fail(Waiter waiter, Throwable failure) {
        waiter.fail(failure);
        return null;
    }

    /** The store reports its own faults loudly; what is lost here is tried again or only makes a call ask again. */
    private static CompletableFuture<Void> logFailure(CompletableFuture<Void> chore) {
        return chore.exceptionally(failure -> {
            LOG.debug("Approvals could not be tidied", failure);
            return null;
        });
    }
}
