package dev.plangate.console;

import static org.junit.jupiter.api.Assertions.fail;

import dev.plangate.approval.ApprovalLimits;
import dev.plangate.approval.Arrivals;
import dev.plangate.approval.CallApprovals;
import dev.plangate.approval.PlanApprovals;
import dev.plangate.approval.PlanCalls;
import dev.plangate.approval.PlanRules;
import dev.plangate.approval.Question;
import dev.plangate.approval.Submission;
import dev.plangate.approval.Wait;
import dev.plangate.audit.AuditRecords;
import dev.plangate.audit.SigningNotary;
import dev.plangate.catalog.Catalog;
import dev.plangate.catalog.CatalogEntry;
import dev.plangate.catalog.Edition;
import dev.plangate.config.Configuration;
import dev.plangate.config.ConfigurationReader;
import dev.plangate.contract.Consequence;
import dev.plangate.contract.ToolDefinition;
import dev.plangate.decision.ReasonCode;
import dev.plangate.document.Json;
import dev.plangate.facts.ProtectedTargets;
import dev.plangate.http.HttpListener;
import dev.plangate.io.EventLoops;
import dev.plangate.io.Workers;
import dev.plangate.key.SigningKey;
import dev.plangate.ledger.Ledgers;
import dev.plangate.plan.PlanVerifier;
import dev.plangate.store.CallKey;
import dev.plangate.store.Logs;
import dev.plangate.store.RunRef;
import dev.plangate.store.Store;
import dev.plangate.store.TestClock;
import dev.plangate.store.sqlite.SqliteAuditReader;
import dev.plangate.store.sqlite.SqliteStore;
import dev.plangate.upstream.View;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A console on a free port, over a real store, catalog and approvals. The test plays the gate and the servers. */
public final class RunningConsole implements AutoCloseable {
    public static final Duration EXPIRY = Duration.ofMinutes(15);

    private static final String SETTINGS = """
            agents: {builder: {key: builder-key-0123456789, owner: owner}}
            people:
              admin: {key: admin-key-0123456789, roles: [admin]}
              approver: {key: approver-key-0123456789, roles: [approver]}
              auditor: {key: auditor-key-0123456789, roles: [auditor]}
              owner: {key: owner-key-0123456789}
              lead: {key: lead-key-0123456789, groups: [leads]}
            servers:
              files: {command: never-started, tools: {read: {consequence: read}}}
            """;

    public final TestClock clock = new TestClock();
    public final Store store;
    public final Catalog catalog;
    public final PlanApprovals plans;
    final ConsoleService service;

    private final ScheduledExecutorService scheduler = Executors.newSingleThreadScheduledExecutor();
    private final Workers workers = new Workers("test", 2, 1024);
    private final EventLoops loops = new EventLoops();
    private final Configuration configuration;
    private final CallApprovals approvals;
    private final InetSocketAddress address;
    private HttpListener listener;
    private Edition edition;

    public RunningConsole(Path dir, String moreSettings) throws IOException {
        Path file = Files.writeString(dir.resolve("plangate.yaml"), SETTINGS + moreSettings);
        configuration = new ConfigurationReader(Map.of()).read(file);
        SigningKey key = SigningKey.generate();
        store = SqliteStore.open(configuration.store().dir(), false, new SigningNotary(key, clock), clock);
        catalog = new Catalog(1000, store.pins(), new AuditRecords(clock), any -> Optional.empty());
        catalog.revise(configuration.servers().values(), Set.of(), first -> edition = first);
        approvals = CallApprovals.start(store, key, new ApprovalLimits(EXPIRY, EXPIRY, 200), clock, scheduler);
        PlanVerifier verifier = new PlanVerifier(
                configuration.name(),
                List.of(key.verifyingKey()),
                List.of(),
                configuration.planLimits(),
                Instant.EPOCH);
        plans = new PlanApprovals(
                store,
                key,
                () -> new PlanRules(configuration, edition, ProtectedTargets.NONE, verifier),
                new PlanCalls(store.search()),
                new Ledgers(store, key, workers, clock, 1 << 20),
                workers,
                scheduler,
                clock);
        listener = new HttpListener(loops, new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 65_536, null);
        address = listener.address();
        service = new ConsoleService(
                configuration,
                address,
                store,
                catalog,
                approvals,
                plans,
                key,
                () -> fail("no issuer is configured"),
                null,
                clock);
        new ConnectionDesk(() -> configuration, () -> fail("no server has auth"))
                .features()
                .forEach(service::add);
        Features.ofTasks(() -> {
                    throw Problem.notFound("This console runs no tasks.");
                })
                .forEach(service::add);
        listener.serve(service);
    }

    public static String key(String identity) {
        return identity + "-key-0123456789";
    }

    public URI url() {
        return URI.create("http://127.0.0.1:" + address.getPort());
    }

    public void stopListening() {
        listener.close();
    }

    public void listenAgain() throws IOException {
        listener = new HttpListener(loops, address, 65_536, null);
        listener.serve(service);
    }

    /** Holds a call that the default approvers answer, and gives its id. */
    public String hold(String arguments) {
        return ask(arguments, Consequence.ACT).approvalId().join();
    }

    public Wait ask(String arguments, Consequence consequence, String... approvers) {
        return approvals.ask(new Question(
                new CallKey(UUID.randomUUID().toString()),
                "builder",
                "owner",
                "nightly",
                "session",
                "files",
                "write",
                "digest",
                consequence,
                arguments.getBytes(StandardCharsets.UTF_8),
                List.of(ReasonCode.APPROVAL_REQUIRED.because("No plan covers this call.")),
                true,
                List.of(approvers)));
    }

    /** The agent proposes this plan for its run without a label. Gives the plan's id. */
    public String propose(String plan) {
        return ((Submission.Taken) plans.propose(new RunRef("builder", null), null, Json.parse(plan))
                        .join())
                .id();
    }

    public Arrivals arrivals() {
        return new Arrivals(approvals, plans, catalog);
    }

    /** The server lists these tools, each with this description. */
    public void offer(String description, String... names) {
        offer(Json.object().put("type", "object"), description, names);
    }

    /** The server lists one tool, whose argument must match this pattern. */
    public void offerWithPattern(String name, String pattern) {
        ObjectNode schema = Json.object().put("type", "object");
        schema.putObject("properties").putObject("text").put("pattern", pattern);
        offer(schema, "Takes text.", name);
    }

    private void offer(JsonNode schema, String description, String... names) {
        List<ToolDefinition> tools = Stream.of(names)
                .map(name -> ToolDefinition.of(Json.object()
                        .put("name", name)
                        .put("description", description)
                        .set("inputSchema", schema)))
                .toList();
        edition.observerOf("files")
                .onListed("files", new View("any", 0), tools, false)
                .join();
        edition.observerOf("files").onSurveyed("files");
    }

    public CatalogEntry tool(String name) {
        return catalog.snapshot().server("files").tools(null).get(name);
    }

    public List<JsonNode> records(String type) {
        return Logs.records(new SqliteAuditReader(configuration.store().dir()), type);
    }

    Visitor stranger() {
        return new Visitor(url(), Map.of());
    }

    Visitor bearer(String identity) {
        return stranger().with("Authorization", "Bearer " + key(identity));
    }

    Visitor signedIn(String person) {
        String cookie = stranger().post("/login", "key=" + key(person)).header("set-cookie");
        return stranger().with("Cookie", cookie.substring(0, cookie.indexOf(';')));
    }

    @Override
    public void close() {
        listener.close();
        service.close();
        approvals.close();
        plans.close();
        workers.close();
        catalog.close();
        store.close();
        scheduler.shutdownNow();
        loops.close();
    }
}
