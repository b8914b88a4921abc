package dev.plangate.gate.path;

import static dev.plangate.gate.path.Shapes.json;

import dev.plangate.testing.LocalGateway;
import dev.plangate.testing.ScriptedServer;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Comparator;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A gateway in this process, in front of {@code shop}, which has sessions, and {@code lab}, which is stateless. */
final class Premises implements AutoCloseable {
    private static final String CONFIGURATION = """
            version: 1
            listen: {mcp: "127.0.0.1:0", console: "127.0.0.1:0", ops: "127.0.0.1:0"}
            store: {dir: ./state}
            limits: {sessions: 1000000, approvals: 100000}
            agents: {ann: {key: ann-KEY}, bob: {key: bob-KEY}, cat: {key: cat-KEY}, dan: {key: dan-KEY}}
            people: {lead: {key: lead-KEY, roles: [admin, approver, auditor]}}
            approvals: {hold: 0s}
            provenance: {credentials: mask}
            servers:
              shop:
                url: SHOP
                protocol: sessions
                attach: first_use
                root: /srv
                methods: [acme/sync, acme/both, notifications/acme]
                tools: &tools
                  read: {consequence: read, arguments: {item: resource}}
                  open: {consequence: read, arguments: {item: read_path}}
                  peek: {consequence: read, sensitive: true, arguments: {item: resource}}
                  mail: {consequence: act, arguments: {item: recipient, note: payload}}
                  write: {consequence: act, arguments: {item: resource, note: payload}}
                  count: {consequence: act, arguments: {item: resource}}
                  remove: {consequence: delete, arguments: {item: resource, note: payload, "lines/*": payload}}
                  batch: {consequence: read, arguments: {item: resource}}
                  hidden: {consequence: read, arguments: {item: resource}}
              lab: {url: LAB, protocol: stateless, attach: first_use, root: /srv, methods: [acme/both], tools: *tools}
            policy:
              mode: enforce
              deny: {tools: ["*/hidden"]}
              budgets:
                - {name: counted, to: "*", tools: ["*/count"], per: run, max_runs: 10000, window: 1m, calls: 1}
                - {name: bytes, to: ["agent:dan"], per: run, max_runs: 10000, window: 1m, result_bytes: 1KiB}
              grants:
                - to: ["agent:ann", "agent:dan"]
                  tools: ["*/*"]
                  plans: optional
                  ask: [delete]
                  paths: {read: ["/**"]}
                  recipients: ["*@example.com"]
                  egress: [example.com]
                  resources: ["*/doc://open/**", "*/memo://**", "*/file://**", "*/https://**"]
                  prompts: ["*/greet", "*/unlisted"]
                  server_requests: [elicitation, roots]
                - {to: ["agent:bob"], tools: [shop/read, shop/write, shop/count], plans: optional, server_requests: []}
                - {to: ["agent:cat"], tools: ["*/*"], plans: required, paths: {read: ["/srv/**"]}, recipients: ["*@example.com"]}
            """;

    final Path folder = Files.createTempDirectory("gate");
    final ScriptedServer shop = new ScriptedServer(offers("shop"));
    final ScriptedServer lab = new ScriptedServer(offers("lab"));
    final LocalGateway gateway = new LocalGateway(folder, configuration(), Clock.systemUTC());
    private boolean changed;

    /** The console's connection may yet bring an answer that was given up on. */
    boolean spoilt;

    Premises() throws IOException {}

    static String keyOf(String name) {
        return name + "-0123456789abcdefghijklmnopqrstuvwxyz";
    }

    /** Changes the configuration until {@link #tidy}. */
    void reload(String... fromAndTo) {
        String text = CONFIGURATION;
        for (int i = 0; i < fromAndTo.length; i += 2) {
            text = text.replace(fromAndTo[i], fromAndTo[i + 1]);
        }
        changed = fromAndTo.length > 0;
        gateway.reload(filledIn(text));
    }

    void tidy() {
        if (changed) {
            reload();
        }
        shop.forget();
        lab.forget();
    }

    @Override
    public void close() throws IOException {
        gateway.close();
        shop.close();
        lab.close();
        try (Stream<Path> files = Files.walk(folder)) {
            files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
        }
    }

    private String configuration() {
        return filledIn(CONFIGURATION);
    }

    private String filledIn(String text) {
        return text.replace("SHOP", shop.url()).replace("LAB", lab.url()).replace("-KEY", keyOf(""));
    }

    private static JsonNode offers(String server) {
        ObjectNode offers = json("""
                {initialize: {protocolVersion: '2025-11-25', serverInfo: {name: 'NAME', version: '1'}, instructions: 'This is NAME.',
                  supportedVersions: ['2026-07-28'],
                  capabilities: {tools: {}, prompts: {}, resources: {subscribe: true}, completions: {},
                    tasks: {list: {}, cancel: {}, requests: {tools: {call: {}}}}, extensions: {'acme/NAME': {}}}},
                 'resources/unsubscribe': {},
                 'prompts/list': {prompts: [{name: 'greet'}, {name: 'secret'}]},
                 'resources/list': {resources: [{name: 'a', uri: 'doc://open/a'}, {name: 'a', uri: 'doc://open/a'},
                   {name: 'own', uri: 'doc://open/NAME'}, {name: 'shut', uri: 'doc://shut/a'}]},
                 'resources/templates/list': {resourceTemplates: [{name: 't', uriTemplate: 'doc://open/NAME-{id}'},
                   {name: 'shut', uriTemplate: 'doc://shut/{id}'}]}}""".replace("NAME", server));
        offers.set("server/discover", offers.get("initialize"));
        if (server.equals("lab")) {
            offers.withObjectProperty("resources/list")
                    .withArray("resources")
                    .add(json("{name: 'memo', uri: 'memo://one'}"));
        }
        for (String name : "read open peek mail write count remove batch hidden".split(" ", -1)) {
            ObjectNode tool = json("""
                    {inputSchema: {type: 'object', required: ['item'], properties: {item: {type: 'string'},
                      note: {type: 'string'}, lines: {type: 'array', items: {type: 'string'}}}}}""").put("name", name);
            if (name.equals("batch")) {
                tool.set("execution", json("{taskSupport: 'required'}"));
                tool.withObject("/inputSchema/properties/item").put("x-mcp-header", "Item");
            }
            offers.withObjectProperty("tools/list").withArrayProperty("tools").add(tool);
        }
        return offers;
    }
}
