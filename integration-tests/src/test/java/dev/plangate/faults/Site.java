package dev.plangate.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.app.Stores;
import dev.plangate.audit.AuditKeys;
import dev.plangate.config.ConfigurationReader;
import dev.plangate.config.OfflineSettings;
import dev.plangate.config.SigningKeys;
import dev.plangate.faults.Call.Kind;
import dev.plangate.faults.Calls.Reply;
import dev.plangate.it.Era;
import dev.plangate.it.Gateway;
import dev.plangate.it.Host;
import dev.plangate.it.Issuer;
import dev.plangate.it.Patience;
import dev.plangate.it.Request;
import dev.plangate.store.AuditReader;
import dev.plangate.store.AuditReader.Line;
import dev.plangate.store.StoreException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;

/** Gateways on one store, in front of a {@link WitnessServer}, and the checks that follow every scenario. */
final class Site {
    static final String SERVER = "witness";
    static final String AGENT = "builder";
    static final String APPROVER = "lead";

    /** One call in so many is looked up as it arrives. */
    private static final int SAMPLE = 16;

    /** How many of the newest calls of each kind are tried again after a fault. */
    private static final int RETRIED = 8;

    private final Trial trial;
    private final Map<String, String> settings = new LinkedHashMap<>();
    private final List<Gateway> gateways = new ArrayList<>();
    private final List<Traffic> traffic = new ArrayList<>();
    private final Map<Call, Long> logEndAtReceipt = new ConcurrentHashMap<>();
    private final AtomicLong received = new AtomicLong();
    private final WitnessServer server;
    private final Calls calls;
    private volatile OfflineSettings offline;

    Site(Trial trial) {
        this.trial = trial;
        Issuer issuer = Issuer.create("board", "EdDSA");
        calls = new Calls(issuer);
        server = trial.stage().own(new WitnessServer(this::lookUpAtReceipt));
        set("servers", "{" + serverEntry(server.port(), "") + "}");
        set("plans", "{issuers: [" + issuer.trust(trial.stage().folder("board")) + "]}");
        set("approvals", "{hold: 0s}");
        set("limits", "{approvals: 1000}");
        set("policy", policy(""));
    }

    /** The witness as an entry of {@code servers}. {@code more} is empty, or keys that each end with a comma. */
    static String serverEntry(int port, String more) {
        return serverEntry(more + " url: 'http://127.0.0.1:" + port + "/mcp', protocol: sessions");
    }

    /** {@code transport} is the keys that say how to reach it. */
    static String serverEntry(String transport) {
        return """
                %s: {%s, attach: first_use, tools: { \
                save: {consequence: act, arguments: {path: write_path, content: payload}}, \
                pay: {consequence: act, arguments: {path: write_path, content: payload}}, \
                remove: {consequence: delete, arguments: {path: write_path, content: payload}}, \
                fetch: {consequence: read, arguments: {path: read_path, content: payload}}}}""".formatted(SERVER, transport);
    }

    /** The value of {@code policy}. {@code more} is empty, or keys that each end with a comma. */
    static String policy(String more) {
        return policy(more, "", "", "");
    }

    /** With more denied paths, grants and budgets, each ending with a comma. */
    static String policy(String more, String denied, String grants, String budgets) {
        return """
                {%s plans: optional, deny: {paths: [%s '/srv/forbidden/**']}, \
                grants: [%s {to: ['group:dev'], tools: ['*/*'], paths: {write: ['/srv/**']}, ask: []}], \
                budgets: [%s {name: pay, to: '*', tools: ['*/pay'], per: run, window: 24h, calls: %d, max_runs: 10000}]}""".formatted(more, denied, grants, budgets, Call.BUDGET_USES);
    }

    /** Replaces a top-level key of the configuration with a line of YAML, for gateways that are added later. */
    Site set(String key, String value) {
        settings.put(key, value);
        return this;
    }

    String settings() {
        return settings.entrySet().stream()
                .map(entry -> entry.getKey() + ": " + entry.getValue() + "\n")
                .collect(Collectors.joining());
    }

    /** Adds a gateway, configured but not started. It must be running when the scenario ends. */
    Gateway gateway() {
        Gateway gateway = trial.stage().unstartedGateway().configure(settings());
        if (gateways.isEmpty()) {
            offline = new ConfigurationReader(Map.of()).readOffline(gateway.file("plangate.yaml"));
        }
        gateways.add(gateway);
        return gateway;
    }

    WitnessServer server() {
        return server;
    }

    Calls calls() {
        return calls;
    }

    /** Starts hosts, once the gateways run. They go on until they are closed, or the scenario ends. */
    Traffic traffic(int hosts, Duration pause) {
        Traffic started = trial.stage().own(new Traffic(calls, gateways, trial.random(), hosts, pause));
        traffic.add(started);
        return started;
    }

    /** Waits until every gateway is ready. Each must then remember what came before the fault, and serve honest calls. */
    void checkRecovered() {
        List<Call> before = calls.takeNewlyAnswered();
        for (Gateway gateway : gateways) {
            Request ready = Request.get(gateway.url("ops", "/readyz"));
            Patience.eventually(() -> ready.send().expect(200));
            Host host = gateway.host(Era.STATELESS, AGENT);
            Patience.eventually(() -> calls.expect(host, calls.next(Kind.ALLOWED), Calls.RAN));
            tryAgain(gateway, host, before);
            callHonestly(gateway, host);
        }
    }

    /** Everything in the log, through the product's own reader. */
    List<Line> log() {
        AuditReader reader = Stores.log(offline.store());
        List<Line> lines = new ArrayList<>();
        for (List<Line> page = reader.after(0); !page.isEmpty(); ) {
            lines.addAll(page);
            page = reader.after(page.get(page.size() - 1).position());
        }
        return lines;
    }

    /** No call may be under way. */
    List<String> brokenPromises() {
        List<Call> seen = server.seen();
        List<Line> log = log();
        List<String> broken = new ArrayList<>(calls.mangled());
        broken.addAll(new Evidence(seen, logEndAtReceipt, calls.answered(), calls.refused(), log).brokenPromises());
        broken.addAll(Evidence.brokenChains(log, AuditKeys.of(SigningKeys.load(offline.signingKey()))));
        return broken;
    }

    void finish() {
        traffic.forEach(Traffic::close);
        checkRecovered();
        assertThat(brokenPromises()).as("broken promises").isEmpty();
        assertThat(logEndAtReceipt)
                .as("calls that were looked up as they arrived")
                .isNotEmpty();
        trial.say("the server saw %d calls, %d of them looked up on arrival; hosts got %s"
                .formatted(received.get(), logEndAtReceipt.size(), calls.outcomes()));
    }

    /** For a failure's report. */
    String describe() {
        StringBuilder text = new StringBuilder("hosts got " + calls.outcomes());
        for (Gateway gateway : gateways) {
            String log = gateway.log();
            text.append("\nA gateway's log ends:\n").append(log.substring(Math.max(0, log.length() - 4000)));
        }
        return text.toString();
    }

    /** Whatever a use or an answer that came back would let through shows in the evidence. */
    private void tryAgain(Gateway gateway, Host host, List<Call> before) {
        newest(before, Kind.READ).forEach(read -> calls.expect(host, read.derived(), "derived_target"));
        for (Call spent : newest(before, Kind.ONCE)) {
            Calls.answer(gateway.console(APPROVER), calls.send(host, spent), "deny");
        }
        for (Kind kind : List.of(Kind.COUNTED, Kind.BUDGETED)) {
            newest(before, kind).stream().map(Call::group).distinct().forEach(group -> useUp(host, kind, group));
        }
    }

    private void useUp(Host host, Kind kind, String group) {
        int left = Math.max(Call.PLAN_USES, Call.BUDGET_USES);
        while (left > 0 && calls.send(host, calls.next(kind, group)).ran()) {
            left--;
        }
    }

    private static List<Call> newest(List<Call> calls, Kind kind) {
        return calls.stream().filter(call -> call.kind() == kind).limit(RETRIED).toList();
    }

    private void callHonestly(Gateway gateway, Host host) {
        for (Kind kind : List.of(Kind.ALLOWED, Kind.COUNTED, Kind.BUDGETED, Kind.READ)) {
            calls.expect(host, calls.unhindered(kind), Calls.RAN);
        }
        Call asking = calls.next(Kind.ONCE);
        Reply asked = calls.send(host, asking);
        assertThat(Calls.answer(gateway.console(APPROVER), asked, "once"))
                .as("answered: %s", asked)
                .isTrue();
        calls.expect(host, asking, Calls.RAN);
        calls.expect(host, calls.next(Kind.FORBIDDEN), "path_denied");
    }

    private void lookUpAtReceipt(Call call) {
        if (received.getAndIncrement() % SAMPLE == 0) {
            try {
                logEndAtReceipt.put(call, Stores.log(offline.store()).positionBeforeLast(0));
            } catch (StoreException unreadable) {
                // The store is the scenario's victim just now, so the sample has one call fewer.
            }
        }
    }
}
