package dev.plangate.it;

import static dev.plangate.it.Kubernetes.CHART;
import static dev.plangate.it.Literals.each;
import static dev.plangate.it.Literals.json;
import static dev.plangate.it.Literals.object;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.document.Json;
import java.net.URI;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The Helm chart on a real API server, and what it installs run on the image's files. */
class ChartTest {
    @RegisterExtension
    static final Stage stage = new Stage();

    private static final String EVERYTHING = """
            replicaCount: 3
            postgres: {existingSecret: database}
            keys: {existingSecret: keys}
            existingSecrets: [tokens]
            existingConfigMaps: [contracts]
            config: {oidc: {issuers: {corp: {issuer: 'https://id.example.com'}}}}
            autoscaling: {enabled: true}
            serviceMonitor: {enabled: true}
            opa: {enabled: true, ownRulesConfigMap: rules}
            ingress:
              enabled: true
              mcp: {host: mcp.example.com, tlsSecret: certificate}
              console: {host: console.example.com}
            httpRoute: {enabled: true, parentRefs: [{name: edge}], mcp: {host: mcp.example.com}}
            networkPolicy:
              from: {console: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: edge}}}]}
            """;

    private static Kubernetes cluster;
    private static Path image;

    @BeforeAll
    static void start() {
        Needed.sandbox();
        cluster = new Kubernetes(stage);
        image = stage.folder("image");
        ImitatedPod.buildImage(stage, image).awaitExit().succeeded();
        cluster.awaitReady();
        cluster.define("gateway.networking.k8s.io", "HTTPRoute", "httproutes");
        cluster.define("monitoring.coreos.com", "ServiceMonitor", "servicemonitors");
    }

    @Test
    void serviceAccountsAreAgentsInTheGroupOfTheirNamespace() {
        String team = cluster.restrictedNamespace("team");
        String forApiServer = cluster.accountToken(team, "gateway");
        RecordingServer server = stage.httpServer("look");
        Gateway gateway = stage.gateway(
                """
                oidc:
                  issuers:
                    k8s:
                      issuer: https://kubernetes.default.svc
                      jwks: %s/openid/v1/jwks
                      token_file: %s
                      tls: {ca: %s}
                      audience: [plangate]
                      scopes: ignore
                      claims: {groups: /kubernetes.io/namespace}
                servers:
                  notes: {%s, attach: first_use, tools: {look: {consequence: read}}}
                policy:
                  plans: optional
                  grants: [{to: ['group:k8s:team'], tools: [notes/look]}]
                """.formatted(cluster.url(), cluster.file(forApiServer), cluster.authority(), server.transport()));
        URI mcp = gateway.url("mcp", "/mcp");

        Host.stateless(mcp, cluster.accountToken(team, "builder", "--audience=plangate"), "{}")
                .call("notes__look", "{tag: 'team'}")
                .assertRan();
        Host.stateless(mcp, cluster.accountToken("default", "builder", "--audience=plangate"), "{}")
                .request("tools/call", "{name: 'notes__look', arguments: {tag: 'elsewhere'}}")
                .assertError(-32602);
        assertThat(Host.initialize(mcp, forApiServer, Host.NEWEST_REVISION)
                        .send()
                        .expect(401)
                        .body())
                .contains("its audience is");

        assertThat(server.tags()).containsExactly("team");
        assertThat(gateway.console("auditor")
                        .get("/audit?decision=allow")
                        .json()
                        .at("/items/0/agent")
                        .asString())
                .isEqualTo("k8s:system:serviceaccount:team:builder");
    }

    @Test
    void theDefaultsServeFromAVolumeAndAnUpgradeKeepsKeysAndSessions() {
        String namespace = cluster.restrictedNamespace("defaults");
        RecordingServer server = stage.httpServer("look", "peek");
        String values = serving(server);
        install(namespace, values);
        JsonNode deployment = cluster.get(namespace, "deployment", "plangate");
        assertThat(deployment.at("/spec/replicas").intValue()).isOne();
        assertThat(kinds(namespace)).doesNotContain("PodDisruptionBudget", "HorizontalPodAutoscaler", "Ingress");
        tryPod(deployment).succeeded();
        JsonNode keys = keys(namespace);
        Path claims = stage.folder("claims");
        ImitatedPod pod = new ImitatedPod(stage, cluster, deployment, image, claims);
        Program gateway = pod.start();
        Host host = host(pod, keys, "agent-builder");

        host.call("notes__look", "{tag: 'granted'}").assertRan();
        assertThat(host.call("notes__peek", "{tag: 'not granted'}").ran()).isFalse();

        // A new agent and a wider grant reach the running gateway, whose Pod is not replaced.
        install(
                namespace,
                values.replace("notes/look", "notes/*").replace("agents: {", "agents: {tester: {groups: [dev]}, "));
        JsonNode upgradedKeys = keys(namespace);
        assertThat(upgradedKeys.properties()).containsAll(keys.properties()).hasSize(keys.size() + 1);
        assertThat(cluster.get(namespace, "deployment", "plangate").get("spec")).isEqualTo(deployment.get("spec"));
        pod.syncVolumes();
        Patience.eventually(() -> assertThat(host.toolNames()).contains("notes__peek"));
        host(pod, upgradedKeys, "agent-tester")
                .call("notes__peek", "{tag: 'upgraded'}")
                .assertRan();

        // A setting that needs a restart replaces the Pod, and the new one opens the same store.
        install(namespace, values + "shutdown: {graceSeconds: 20}\n");
        JsonNode replaced = cluster.get(namespace, "deployment", "plangate");
        assertThat(replaced.at("/spec/template/metadata")).isNotEqualTo(deployment.at("/spec/template/metadata"));
        gateway.handle().descendants().forEach(ProcessHandle::destroy);
        gateway.awaitExit();
        new ImitatedPod(stage, cluster, replaced, image, claims).start();
        host.call("notes__look", "{tag: 'same session'}").assertRan();

        assertThat(server.tags()).containsExactly("granted", "upgraded", "same session");
        cluster.helm("uninstall", "plangate", "-n", namespace).succeeded();
        assertThat(kinds(namespace)).containsExactlyInAnyOrder("Secret", "PersistentVolumeClaim");
        assertThat(keys(namespace).get("signing.pem")).isEqualTo(keys.get("signing.pem"));
    }

    @Test
    void theManualsStepsRotateTheKeyOfARunningPodAndAnUpgradeKeepsIt() {
        String namespace = cluster.restrictedNamespace("rotation");
        String values = serving(stage.httpServer("look"));
        install(namespace, values);
        ImitatedPod pod = new ImitatedPod(
                stage, cluster, cluster.get(namespace, "deployment", "plangate"), image, stage.folder("claims"));
        pod.start();
        String first = publishedKeys(pod).get(0);
        String manual = Disk.read(Disk.CHECKOUT.resolve("docs/keys.md"));
        int steps = manual.indexOf("umask");

        cluster.shell(namespace, manual.substring(steps, manual.indexOf("```", steps)))
                .succeeded();
        install(namespace, values);
        pod.syncVolumes();

        Patience.eventually(() -> assertThat(publishedKeys(pod)).hasSize(2).endsWith(first));
    }

    @Test
    void aReplicaServesFromPostgresAndItsOpaSidecarJudgesWithOnesOwnRules() {
        String namespace = cluster.restrictedNamespace("sidecar");
        RecordingServer server = stage.httpServer("look");
        String rule = """
                package plangate.custom

                deny contains "not this one" if input.arguments.tag == "refused"
                """;
        cluster.kubectl("-n", namespace, "create", "configmap", "rules", "--from-literal=own.rego=" + rule)
                .succeeded();
        String database = "--from-literal=url=" + Postgres.start(stage).freshUrl();
        cluster.kubectl("-n", namespace, "create", "secret", "generic", "database", database)
                .succeeded();
        install(namespace, serving(server) + """
                replicaCount: 2
                postgres: {existingSecret: database}
                opa: {enabled: true, port: %d, ownRulesConfigMap: rules}
                """.formatted(Ports.free()));
        ImitatedPod pod = new ImitatedPod(
                stage, cluster, cluster.get(namespace, "deployment", "plangate"), image, stage.folder("claims"));
        pod.start();
        Host host = host(pod, keys(namespace), "agent-builder");

        assertThat(host.call("notes__look", "{tag: 'refused'}").text()).contains("not this one");
        host.call("notes__look", "{tag: 'twin'}").assertRan();

        assertThat(server.tags()).containsExactly("twin");
        assertThat(Request.get(pod.url("ops", "/metrics")).send().expect(200).body())
                .contains("plangate_decisions_total");
    }

    @Test
    void everyOptionInstallsUnderRestrictedPodSecurity() {
        String namespace = cluster.restrictedNamespace("everything");
        String rendered = cluster.helm("template", "plangate", CHART, "-n", namespace, "-f", cluster.file(EVERYTHING))
                .succeeded();
        // Helm exits with 0 on Pod Security's warnings.
        cluster.kubectl("apply", "--dry-run=server", "--warnings-as-errors", "-f", cluster.file(rendered))
                .succeeded();

        install(namespace, EVERYTHING);

        assertThat(kinds(namespace))
                .contains("Ingress", "HTTPRoute", "ServiceMonitor", "PodDisruptionBudget", "HorizontalPodAutoscaler")
                .doesNotContain("PersistentVolumeClaim");
        JsonNode config = Json.parse(cluster.get(namespace, "configmap", "plangate")
                .at("/data/plangate.json")
                .stringValue());
        assertThat(config.at("/oidc/resource").asString()).isEqualTo("https://mcp.example.com");
        assertThat(config.at("/public_url").asString()).isEqualTo("https://console.example.com");
        JsonNode deployment = cluster.get(namespace, "deployment", "plangate");
        tryPod(deployment).succeeded();
        ((ObjectNode) deployment.at("/spec/template/spec/containers/0/securityContext")).remove("capabilities");
        assertThat(tryPod(deployment).err()).contains("violates PodSecurity");
    }

    @Test
    void agentsReachOnlyTheMcpListenerAndServersHearOnlyTheGateway() {
        String namespace = cluster.restrictedNamespace("fences");
        install(namespace, "{}");
        JsonNode gateway = json("""
                [{namespaceSelector: {matchLabels: {'kubernetes.io/metadata.name': 'fences'}},
                  podSelector: {matchLabels: {'app.kubernetes.io/instance': 'plangate', 'app.kubernetes.io/name': 'plangate'}}}]""");

        JsonNode agents = cluster.get(namespace, "networkpolicy", "plangate-fences-agents-0")
                .at("/spec/egress");
        assertThat(agents.at("/0/to")).isEqualTo(gateway);
        assertThat(agents.findValuesAsString("port")).containsExactly("8080", "53", "53");
        JsonNode servers = cluster.get(namespace, "networkpolicy", "plangate-fences-servers-0");
        assertThat(servers.at("/spec/ingress")).containsExactly(object("{}").set("from", gateway));
        JsonNode own = cluster.get(namespace, "networkpolicy", "plangate").at("/spec/ingress");
        assertThat(own.findValuesAsString("port")).as("not the console's").containsExactly("8080", "8082");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {replicaCount: 2}                                  | needs PostgreSQL
            {autoscaling: {enabled: true}}                     | needs PostgreSQL
            {replicas: 2}                                      | 'replicas' not allowed
            {replicaCount: two}                                | replicaCount
            {config: {store: {dir: /data}}}                    | config.store is the chart's to set
            {ingress: {enabled: true}}                         | needs mcp.host, console.host or both
            {ingress: {enabled: true, console: {host: a.test}}} | networkPolicy.from.console admits nobody
            {services: {ops: {port: 8080}}}                    | three different ports
            {services: {console: {type: LoadBalancer}}}        | as an ipBlock
            {opa: {enabled: true, port: 8081}}                 | also the console listener's
            {existingSecrets: [a], existingConfigMaps: [a]}    | only one can be mounted
            """, quoteCharacter = '"')
    void valuesThatCannotWorkFailAndSayWhy(String values, String cause) {
        Program.Result refused = cluster.helm("template", "plangate", CHART, "-f", cluster.file(values));

        assertThat(refused.exit()).isOne();
        assertThat(refused.err()).contains(cause);
    }

    private static String serving(RecordingServer server) {
        return """
                services: {mcp: {port: %d}, console: {port: %d}, ops: {port: %d}}
                config:
                  overload: {lag: 1m}
                  agents: {builder: {groups: [dev]}}
                  servers:
                    notes: {%s, attach: first_use, tools: {look: {consequence: read}, peek: {consequence: read}}}
                  policy:
                    plans: optional
                    grants: [{to: ['group:dev'], tools: [notes/look]}]
                """.formatted(Ports.free(), Ports.free(), Ports.free(), server.transport());
    }

    private static void install(String namespace, String values) {
        Program.Result result =
                cluster.helm("upgrade", "--install", "plangate", CHART, "-n", namespace, "-f", cluster.file(values));
        result.succeeded();
        assertThat(result.err()).doesNotContain("PodSecurity");
    }

    /** Pod Security refuses Pods; a Deployment only gets a warning. */
    private static Program.Result tryPod(JsonNode deployment) {
        ObjectNode pod = object("{apiVersion: 'v1', kind: 'Pod', metadata: {name: 'trial'}}")
                .set("spec", deployment.at("/spec/template/spec"));
        String namespace = deployment.at("/metadata/namespace").stringValue();
        return cluster.kubectl("-n", namespace, "create", "--dry-run=server", "-f", cluster.file(pod.toString()));
    }

    private static List<String> kinds(String namespace) {
        String all = "deploy,svc,pvc,secret,cm,netpol,ingress,httproute,servicemonitor,pdb,hpa";
        String ofRelease = "app.kubernetes.io/instance=plangate";
        return each(
                cluster.kubectl("-n", namespace, "get", all, "-l", ofRelease, "-o", "json")
                        .json()
                        .get("items"),
                "/kind");
    }

    private static List<String> publishedKeys(ImitatedPod pod) {
        Response jwks = Request.get(pod.url("mcp", "/.well-known/jwks.json")).send();
        return each(Json.parse(jwks.expect(200).body()).get("keys"), "/kid");
    }

    private static JsonNode keys(String namespace) {
        return cluster.get(namespace, "secret", "plangate-keys").required("data");
    }

    private static Host host(ImitatedPod pod, JsonNode keys, String name) {
        String key = new String(Base64.getDecoder().decode(keys.required(name).stringValue()), UTF_8);
        return Host.connect(pod.url("mcp", "/mcp"), key, Host.NEWEST_REVISION);
    }
}
