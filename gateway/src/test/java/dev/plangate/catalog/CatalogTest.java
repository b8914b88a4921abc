package dev.plangate.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plangate.audit.AuditRecords;
import dev.plangate.audit.SigningNotary;
import dev.plangate.config.Configuration;
import dev.plangate.config.ConfigurationReader;
import dev.plangate.contract.ToolDefinition;
import dev.plangate.document.Json;
import dev.plangate.key.SigningKey;
import dev.plangate.store.sqlite.SqliteStore;
import dev.plangate.upstream.ListingObserver;
import dev.plangate.upstream.View;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A server that shows different lists to different hosts. A tool is written {@code name:description}. */
class CatalogTest {
    private static final View WIDE = new View("wide", 0);
    private static final View PLAIN = new View("plain", 0);

    private final Clock clock = Clock.systemUTC();
    private Configuration configuration;
    private SqliteStore store;
    private Catalog catalog;
    private ListingObserver feed;

    @BeforeEach
    void attach(@TempDir Path folder) throws IOException {
        Path file =
                Files.writeString(folder.resolve("plangate.yaml"), "servers: {s: {command: none, attach: first_use}}");
        configuration = new ConfigurationReader(Map.of()).read(file);
        store = SqliteStore.open(
                folder.resolve("state"), false, new SigningNotary(SigningKey.generate(), clock), clock);
        start();
        list(WIDE, "read:one", "ask:one");
        feed.onSurveyed("s");
    }

    @AfterEach
    void stop() {
        catalog.close();
        store.close();
    }

    private void start() {
        catalog = new Catalog(10, store.pins(), new AuditRecords(clock), any -> Optional.empty());
        catalog.revise(configuration, Set.of(), edition -> feed = edition.observerOf("s"));
    }

    private void list(View view, String... tools) {
        feed.onListed(
                        "s",
                        view,
                        Stream.of(tools)
                                .map(tool -> tool.split(":", -1))
                                .map(tool -> ToolDefinition.of(Json.object()
                                        .put("name", tool[0])
                                        .put("description", tool[1])
                                        .set("inputSchema", Json.object())))
                                .toList(),
                        view.isPrivate())
                .join();
    }

    private Map<String, CatalogEntry> tools(View view) {
        return catalog.snapshot().server("s").tools(view);
    }

    private void approve(View view, String tool) {
        catalog.rule(tools(view).get(tool).id(), new Ruling(true, "lead", null)).join();
    }

    @Test
    void aRevisionThatFailsPartWayChangesNothing() {
        CatalogSnapshot before = catalog.snapshot();

        assertThatThrownBy(() -> catalog.revise(configuration, Set.of(), edition -> {
                    throw new IllegalStateException("no record");
                }))
                .hasRootCauseMessage("no record");

        assertThat(catalog.snapshot()).isSameAs(before);
        list(WIDE, "read:one");
        assertThat(tools(WIDE)).containsOnlyKeys("read");
    }

    @Test
    void aReplacedServerIsNoLongerHeard() {
        ListingObserver replaced = feed;
        catalog.revise(configuration, Set.of(), edition -> feed = edition.observerOf("s"));
        list(WIDE, "read:one");

        replaced.onListed("s", WIDE, List.of(), true).join();

        assertThat(tools(WIDE).get("read").status()).isEqualTo(ToolStatus.APPROVED);
    }

    @Test
    void eachKindOfHostHasItsOwnListOfTheSamePins() {
        list(PLAIN, "read:one");

        assertThat(tools(PLAIN)).containsOnlyKeys("read");
        assertThat(tools(WIDE)).containsOnlyKeys("read", "ask");
        assertThat(catalog.snapshot().entries()).hasSize(2).allMatch(entry -> entry.status() == ToolStatus.APPROVED);
    }

    @Test
    void aKindOfHostThatComesLaterIsNoFirstUse() {
        list(PLAIN, "read:two", "extra:one");

        assertThat(tools(PLAIN).get("read").status()).isEqualTo(ToolStatus.CHANGED);
        assertThat(tools(PLAIN).get("extra").status()).isEqualTo(ToolStatus.PENDING);
    }

    @Test
    void twoVersionsThatAreBothOfferedStayApprovedAcrossARestart() {
        list(PLAIN, "read:two");
        approve(PLAIN, "read");

        catalog.close();
        start();
        list(WIDE, "read:one");
        list(PLAIN, "read:two");

        assertThat(catalog.snapshot().entries()).hasSize(2).allMatch(entry -> entry.status() == ToolStatus.APPROVED);
    }

    @Test
    void approvingAChangeEndsTheApprovalOfWhatItReplaced() {
        list(PLAIN, "read:one");
        list(WIDE, "read:two");

        assertThat(feed.hasView("s", PLAIN)).isFalse();
        approve(WIDE, "read");
        list(WIDE, "read:one");
        assertThat(tools(WIDE).get("read").status()).isEqualTo(ToolStatus.CHANGED);
    }

    @Test
    void whatOneSessionAddedStaysItsOwnAndGoesWithIt() {
        View own = new View("wide", 7);
        list(own, "read:one", "ask:one", "extra:one");
        list(WIDE, "read:one", "ask:one");

        assertThat(tools(own)).containsKey("extra");
        assertThat(tools(WIDE)).doesNotContainKey("extra");
        feed.onViewEnded("s", own);
        list(WIDE, "read:one", "ask:one");
        assertThat(catalog.snapshot().entries().map(entry -> entry.tool().name()))
                .containsExactly("read", "ask");
    }

    @Test
    void namesThatHostsWouldRefuseAreReshapedApartAndLeadBack() {
        String longName = "n".repeat(70);
        list(WIDE, "a b:one", "a.b:one", "a_b:one", longName + "1:one", longName + "2:one");

        assertThat(catalog.snapshot().entries().map(CatalogEntry::sharedName))
                .doesNotHaveDuplicates()
                .contains("s__a_b")
                .allMatch(name -> name.matches("[A-Za-z0-9_]{1,52}"));
        catalog.snapshot()
                .entries()
                .forEach(entry -> assertThat(catalog.snapshot().address(entry.sharedName()))
                        .isEqualTo(new CatalogSnapshot.Address("s", entry.tool().name())));
    }
}
