package dev.plangate.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.audit.OutcomeStatus;
import dev.plangate.decision.Decision;
import dev.plangate.store.LedgerStore.Append;
import dev.plangate.store.LedgerStore.Head;
import dev.plangate.store.LedgerStore.Slice;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What every store must do with runs' ledgers. */
public abstract class LedgerStoreContract extends StoreSuite {
    private static final RunRef NIGHTLY = new RunRef("builder", "nightly");
    private static final RunRef UNLABELLED = new RunRef("builder", null);
    private static final Duration KEPT = Duration.ofDays(2);

    @Test
    void pagesAreNumberedInTheirOwnRunAndSurviveARestart() {
        Head two = append(NIGHTLY, 1, 2);
        append(UNLABELLED, 9);
        AuditEntry outcome = records.outcome("decision", OutcomeStatus.OK, Duration.ZERO, 1);
        store.calls()
                .finishNoting(outcome, null, List.of(), 1, pages(NIGHTLY, 3))
                .join();
        store.close();
        store = open();

        assertThat(append(NIGHTLY, 4)).isEqualTo(new Head(two.epoch(), 4));
        assertThat(contents(NIGHTLY, Head.NONE)).containsExactly(1, 2, 3, 4);
        assertThat(contents(NIGHTLY, two)).containsExactly(3, 4);
        assertThat(read(NIGHTLY, two).first()).isEqualTo(3);
        assertThat(contents(UNLABELLED, Head.NONE)).containsExactly(9);
        assertThat(Logs.lines(log())).anyMatch(line -> line.contains(outcome.id()));
    }

    @Test
    void racingAppendsEachLearnTheirOwnNumber() {
        List<CompletableFuture<Head>> heads = IntStream.range(0, 100)
                .parallel()
                .mapToObj(page -> store.ledgers().append(pages(NIGHTLY, page)))
                .toList();
        heads.forEach(CompletableFuture::join);

        List<Integer> stored = contents(NIGHTLY, Head.NONE);
        assertThat(heads.stream().map(head -> stored.get((int) head.join().version() - 1)))
                .containsExactlyElementsOf(IntStream.range(0, 100).boxed().toList());
    }

    @Test
    void aLargeLedgerIsReadInSlices() {
        byte[] half = new byte[LedgerStore.SLICE_BYTES / 2];
        Head head = store.ledgers()
                .append(new Append(
                        NIGHTLY, List.of(half, half, half), clock.instant().plus(KEPT)))
                .join();

        assertThat(read(NIGHTLY, Head.NONE).head()).isEqualTo(head);
        assertThat(read(NIGHTLY, Head.NONE).pages().size()).isEqualTo(2);
        assertThat(read(NIGHTLY, new Head(head.epoch(), 2)).pages().size()).isEqualTo(1);
    }

    @Test
    void admissionShowsTheHeadAndWritesNothingWhenTheJudgingIsStale() {
        assertThat(admit(Head.NONE::equals)).isInstanceOf(Admission.Admitted.class);
        Head head = append(NIGHTLY, 1);

        assertThat(admit(Head.NONE::equals)).isEqualTo(new Admission.LedgerMoved());
        assertThat(admit(head::equals)).isInstanceOf(Admission.Admitted.class);
        assertThat(Logs.lines(log()))
                .filteredOn(line -> line.contains("\"allow\""))
                .hasSize(2);
    }

    @Test
    void endingARunEndsItsLedgerAndTheNextHasAnotherEpoch() {
        Head before = append(NIGHTLY, 1, 2);
        append(UNLABELLED, 9);
        store.runs().note(NIGHTLY, "session");
        StoredApproval.Reply denial = new StoredApproval.Reply(Answer.DENY, "lead", "Ended.");
        store.runs()
                .end(new RunStore.Order(NIGHTLY, denial, any -> false, ended -> List.of()))
                .join();

        assertThat(append(NIGHTLY)).isEqualTo(Head.NONE);
        assertThat(append(NIGHTLY, 3).epoch()).isNotEqualTo(before.epoch());
        assertThat(contents(NIGHTLY, before)).containsExactly(3);
        assertThat(contents(UNLABELLED, Head.NONE)).containsExactly(9);
    }

    @Test
    void aLedgerEndsOnlyWhenIdleAndWithoutASession() {
        // A clock that once ran ahead must not put the sweeps off.
        clock.advance(Duration.ofDays(365));
        append(new RunRef("ahead", null), 1);
        clock.advance(Duration.ofDays(-365));
        RunRef idle = new RunRef("builder", "idle");
        append(idle, 1);
        append(NIGHTLY, 2);
        append(UNLABELLED, 3);
        Instant now = clock.instant();
        store.sessions()
                .create(new StoredSession("s", "builder", "/mcp", "2025-11-25", "{}", now, now), 9)
                .join();
        store.runs().note(UNLABELLED, "s");
        store.runs().list(agent -> true, 1).join();
        clock.advance(KEPT.minusMinutes(1));
        append(NIGHTLY);
        assertThat(contents(idle, Head.NONE)).containsExactly(1);

        clock.advance(Duration.ofHours(1));
        append(new RunRef("other", null), 4);

        assertThat(read(idle, Head.NONE).head()).isEqualTo(Head.NONE);
        assertThat(contents(NIGHTLY, Head.NONE)).containsExactly(2);
        assertThat(contents(UNLABELLED, Head.NONE)).containsExactly(3);
    }

    private Admission admit(Predicate<Head> holdsAt) {
        AuditEntry decision = records.decision("builder", "nightly", "session").build(Decision.ALLOW, List.of());
        CallBounds bounds = new CallBounds("builder", "files", List.of(), new LedgerStore.Check(NIGHTLY, holdsAt));
        return store.calls().admit(decision, null, null, null, bounds).join();
    }

    private Head append(RunRef run, int... contents) {
        return store.ledgers().append(pages(run, contents)).join();
    }

    private Append pages(RunRef run, int... contents) {
        List<byte[]> pages =
                Arrays.stream(contents).mapToObj(one -> new byte[] {(byte) one}).toList();
        return new Append(run, pages, clock.instant().plus(KEPT));
    }

    private Slice read(RunRef run, Head known) {
        return store.ledgers().read(run, known).join();
    }

    private List<Integer> contents(RunRef run, Head known) {
        return read(run, known).pages().stream().map(page -> (int) page[0]).toList();
    }
}
