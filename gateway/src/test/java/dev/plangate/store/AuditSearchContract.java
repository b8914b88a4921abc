package dev.plangate.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.audit.OutcomeStatus;
import dev.plangate.contract.Consequence;
import dev.plangate.decision.Decision;
import dev.plangate.decision.ReasonCode;
import dev.plangate.document.Json;
import dev.plangate.io.Futures;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** What every store must do when its log is searched, whether or not the records are indexed yet. */
public abstract class AuditSearchContract extends StoreSuite {
    private static final AuditQuery DECISIONS = AuditQuery.ALL.where(AuditField.TYPE, "decision");

    @Test
    void eachFilterFindsItsRecordsAndNotTheirNearestNeighbours() {
        Instant start = clock.instant();
        AuditEntry rare = records.decision("rare", "night", "s")
                .tool("mail", "send")
                .pinned("digest", Consequence.SPEND)
                .plan(new PlanRef("board", "p1"), "one")
                .approver("lead")
                .approval("a1")
                .facts(facts("/srv/Größe/\"q\" 100%.md"))
                .build(Decision.DENY, List.of(ReasonCode.FROZEN.because("x"), ReasonCode.PATH_DENIED.because("y")));
        AuditEntry twin = records.decision("rarer", "nigh", "s")
                .tool("email", "sen")
                .plan(new PlanRef("board", "p11"), "one")
                .facts(facts("/srv/Grobe/100.md"))
                .build(Decision.ALLOW, List.of(ReasonCode.SCOPE_DENIED.because("path_denied")));
        AuditEntry large = call("big", "x".repeat(AuditBlock.LONGEST_TEXT) + "needle", Decision.ALLOW);
        AuditEntry outcome = records.outcome(twin.id(), OutcomeStatus.OK, Duration.ZERO, 1);
        AuditEntry login = records.login("lead", true, "127.0.0.1");
        append(List.of(rare, twin, large, outcome, login));
        clock.advance(Duration.ofHours(1));
        Runnable check = () -> {
            Map.of(
                            AuditField.AGENT, "rare",
                            AuditField.RUN, "night",
                            AuditField.SERVER, "mail",
                            AuditField.TOOL, "send",
                            AuditField.CONSEQUENCE, "spend",
                            AuditField.PLAN, "p1",
                            AuditField.DECISION, "deny",
                            AuditField.REASON, "path_denied",
                            AuditField.ID, "a1")
                    .forEach((field, value) -> assertFinds(AuditQuery.ALL.where(field, value), rare));
            assertFinds(AuditQuery.ALL.where(AuditField.PERSON, "lead"), login, rare);
            assertFinds(DECISIONS.where(AuditField.PERSON, "lead"), rare);
            assertFinds(AuditQuery.ALL.where(AuditField.ID, twin.id()), outcome, twin);
            assertFinds(AuditQuery.ALL.where(AuditField.AGENT, "rare", "rarer"), twin, rare);
            assertFinds(AuditQuery.ALL.where(AuditField.AGENT, "rare").where(AuditField.SERVER, "email"));
            assertFinds(AuditQuery.ALL.containing("gRÖße/\"Q"), rare);
            assertFinds(AuditQuery.ALL.containing("100%"), rare);
            assertFinds(AuditQuery.ALL.containing("needle"), large);
            assertFinds(AuditQuery.ALL.containing("night"));
            assertFinds(DECISIONS.between(start, start.plusMillis(1)), large, twin, rare);
            assertFinds(DECISIONS.between(null, start));
        };

        check.run();
        fill(AuditBlock.SIZE);
        store.search().catchUp().join();
        check.run();
        store.close();
        store = open();
        check.run();
    }

    @Test
    void pagesJoinUpAcrossBlocksWhileTheLogGrows() {
        List<String> written = new ArrayList<>(fill(2 * AuditBlock.SIZE + 100));
        store.search().catchUp().join();
        List<String> found = new ArrayList<>();
        for (Long before = AuditSearch.NEWEST; before != null; ) {
            AuditSearch.Page page = store.search().find(DECISIONS, before, 179).join();
            assertThat(page.lines()).hasSize(179);
            found.addAll(ids(page));
            before = page.next();
            AuditEntry late = call("late", "/late", Decision.ALLOW);
            append(List.of(late));
            assertThat(ids(store.search().find(DECISIONS, AuditSearch.NEWEST, 1).join()))
                    .containsExactly(late.id());
        }

        Collections.reverse(written);
        assertThat(found).isEqualTo(written);
    }

    @Test
    void decisionsAreCountedInBucketsThatFitTheirSpan() {
        Instant hour = clock.instant().truncatedTo(ChronoUnit.DAYS).plus(Duration.ofDays(1));
        clock.advance(Duration.between(clock.instant(), hour));
        append(List.of(call("a", "/x", Decision.DENY), records.login("lead", true, "127.0.0.1")));
        fill(AuditBlock.SIZE);
        store.search().catchUp().join();
        clock.advance(Duration.ofMinutes(150));
        append(List.of(call("a", "/x", Decision.PENDING)));

        assertThat(store.search().count(AuditQuery.ALL, 3).join())
                .isEqualTo(new AuditSearch.Counts(
                        Duration.ofHours(1),
                        List.of(
                                new AuditSearch.Bucket(hour, Map.of(Decision.DENY, 1L, Decision.ALLOW, 1024L)),
                                new AuditSearch.Bucket(hour.plusSeconds(3600), Map.of()),
                                new AuditSearch.Bucket(hour.plusSeconds(7200), Map.of(Decision.PENDING, 1L))),
                        false));
        assertThat(store.search()
                        .count(AuditQuery.ALL.containing("/x"), 200)
                        .join()
                        .buckets())
                .hasSize(151)
                .filteredOn(bucket -> bucket.total() > 0)
                .map(AuditSearch.Bucket::total)
                .containsExactly(1L, 1L);
        assertThat(store.search()
                        .count(AuditQuery.ALL.containing("none"), 3)
                        .join()
                        .buckets())
                .isEmpty();
    }

    private void assertFinds(AuditQuery query, AuditEntry... newestFirst) {
        List<String> expected = Stream.of(newestFirst).map(AuditEntry::id).toList();
        AuditSearch.Page page =
                store.search().find(query, AuditSearch.NEWEST, 10).join();
        assertThat(ids(page)).as("%s", query).isEqualTo(expected);
        assertThat(page.next()).isNull();
        assertThat(page.lines()).allMatch(line -> query.matches(line.json()));
    }

    private List<String> fill(int count) {
        List<AuditEntry> entries = IntStream.range(0, count)
                .mapToObj(i -> call("builder", "/srv/" + i, Decision.ALLOW))
                .toList();
        append(entries);
        return entries.stream().map(AuditEntry::id).toList();
    }

    private AuditEntry call(String agent, String path, Decision decision) {
        return records.decision(agent, null, "s")
                .tool("files", "read")
                .facts(facts(path))
                .build(decision, List.of());
    }

    private void append(List<AuditEntry> entries) {
        Futures.all(entries.stream().map(store::append).toList()).join();
    }

    private static JsonNode facts(String path) {
        return Json.object().set("paths", Json.array(List.of(path)));
    }

    private static List<String> ids(AuditSearch.Page page) {
        return page.lines().stream()
                .map(line -> Json.parse(line.json()).get("id").stringValue())
                .toList();
    }
}
