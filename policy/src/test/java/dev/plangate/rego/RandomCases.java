package dev.plangate.rego;

import dev.plangate.contract.Role;
import dev.plangate.contract.Tool;
import dev.plangate.decision.Agent;
import dev.plangate.document.Json;
import dev.plangate.facts.Call;
import dev.plangate.facts.PathContext;
import dev.plangate.facts.ResourceUri;
import dev.plangate.grant.Policies;
import dev.plangate.grant.PolicyRules;
import dev.plangate.grant.ServerAccess;
import dev.plangate.provenance.Finding;
import dev.plangate.provenance.Source;
import java.util.List;
import java.util.Random;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Rules and calls drawn from a small, awkward vocabulary, so that they often meet. The calls are only judged. */
final class RandomCases {
    private static final List<Agent> AGENTS =
            List.of(Policies.BUILDER, new Agent("a.*", List.of(), null), new Agent("\u00e9", List.of("dev"), "(a+)"));
    private static final List<String> NAMES = split(
            "docs|docs|out|a|builder|a.*|..|.|.env|.ENV|.ssh|k.pem|a\nb|a\rb|a b|caf\u00e9|cafe\u0301|\ud83d\ude00|\uffee"
                    + "|%s|[a]|\u212a.pem|a\"b|\u202e|$|a\\b|" + "\ud83d\ude00".repeat(60));
    private static final List<String> GRANTED_PATHS = split(
            "**|/srv/**|/srv/**|/srv/docs/**|/srv/*|/srv/?/**|/srv/**/out/**|/srv/{agent}/**|/srv/{owner}/*|**/*.pem|/srv/[a]");
    private static final List<String> DENIED_PATHS =
            split("**/.env|**/.ssh/**|**/*.pem|/srv/docs/out/**|/srv/*/a|/srv/CAF\u00c9/**|/srv/**/a?b|**/a/$");
    private static final List<String> HOSTS = split(
            "example.org|A.Example.ORG.|badexample.org|b\u00fccher.example|localhost|127.0.0.1|0x7f.1|10.1.2.3|10.2.0.1"
                    + "|167838211|203.0.113.9|[::1]|[::ffff:10.1.2.3]|[::10.1.2.3]|[fd00::1]|[2001:db8::1]|[64:ff9b::a01:203]"
                    + "|example.org@other.test|example.org\\@other.test|a b");
    private static final List<String> HOST_PATTERNS = split(
            "*|*|*:8443|example.org|*.example.org|localhost:8443|127.0.0.1|10.1.0.0/16|10.0.0.0/8:8443|0.0.0.0/0|[::1]"
                    + "|[fd00::/8]|[::/0]|b\u00fccher.example");
    private static final List<String> ADDRESSES = split(
            "a@example.com|A@EXAMPLE.COM|Lead <lead@example.com>|a@other.test|a@example.com, b@other.test|#ops|@");
    private static final List<String> COMMANDS = split(
            "git status|git  'status'|git push|npm test|npm test a b|npm test; id|npm test $(id)|A=1 git status|cat a.md"
                    + "|cat 'a\nb.md'|cat \ud83d\ude00.md|echo \"%d|" + "long ".repeat(60));

    private static final List<String> GRANTED_URIS = split(
            "*|files/*|mail/*|files/file:*|files/https://*|files/demo://srv/*|files/demo://srv/{agent}/*|files/*/a"
                    + "|files/demo://srv/..|files/demo://*/docs/?");

    private final Random random;

    /** A request that names no tool, and whether a list would show what it names. */
    record Item(PolicyInput input, boolean listed) {}

    RandomCases(long seed) {
        random = new Random(seed);
    }

    PolicyRules rules() {
        return rules(List.of());
    }

    /** Each grant is followed by up to three that differ from it in one of these keys. */
    PolicyRules rules(List<String> varied) {
        ObjectNode policy = Json.object()
                .put("mode", oneIn(8) ? "observe" : "enforce")
                .put("plans", pick(split("required|mutating|optional|optional")));
        ArrayNode grants = policy.putArray("grants");
        for (int i = random.nextInt(3); i >= 0; i--) {
            ObjectNode grant = grant();
            grants.add(grant);
            for (int copies = varied.isEmpty() ? 0 : random.nextInt(4); copies > 0; copies--) {
                String key = pick(varied);
                grants.add(grant.deepCopy().set(key, key.equals("arguments") ? constraints() : grant().get(key)));
            }
        }
        policy.putObject("deny")
                .set("paths", some(DENIED_PATHS, 3))
                .set("egress", some(HOST_PATTERNS, 1))
                .set("tools", some(split("FILES/pay|FILES/pay|mail/*|mail/*|*/l??k|*/l??k|Files/*"), 1));
        return Policies.rules(policy, Policies.BASE);
    }

    private ObjectNode grant() {
        ObjectNode grant = Json.object()
                .put("to", pick(split("*|*|*|group:dev|agent:builder")))
                .put("tools", pick(split("*|*|files/*|files/*e*")))
                .set("egress", some(HOST_PATTERNS, 4))
                .set("recipients", some(split("*@example.com|{owner}@*|#*|?@*.test"), 3))
                .set("commands", some(split("git status|npm test *|cat *.md|git ?*|*"), 3))
                .set("resources", some(GRANTED_URIS, 3))
                .set("prompts", some(split("*|files/a*|files/{agent}|files/?|mail/*|*/docs"), 2));
        grant.putObject("paths").set("read", some(GRANTED_PATHS, 2)).set("write", some(GRANTED_PATHS, 3));
        if (oneIn(4)) {
            grant.set("scopes", some(split("files:*|*:read|mail:send|f*:a?t"), 3));
        }
        if (oneIn(2)) {
            grant.set("ask", some(split("read|act|spend|delete"), 2)).put("approvers", "group:leads");
        }
        if (oneIn(4)) {
            grant.put("plans", pick(split("required|mutating|optional")));
        }
        if (oneIn(3)) {
            grant.set("arguments", Policies.yaml("{repo: {one_of: [docs, '{agent}']}, amount: {max: 10}}"));
        }
        if (oneIn(2)) {
            grant.put("derived", pick(split("deny|ask|allow")));
        }
        return grant;
    }

    private JsonNode constraints() {
        return Policies.yaml(pick(split("{repo: {equals: docs}}|{repo: {equals: out}, amount: {equals: 1}}"
                + "|{repo: {one_of: [a, out]}, amount: {max: 10}}|{path: {under: /srv/docs}}|{path: {under: out}}"
                + "|{path: {equals: /srv}, to: {equals: a@example.com}}|{to: {one_of: [lead@example.com, '#ops']}}")));
    }

    private List<Finding> flow(Tool tool) {
        String argument = tool.contract().roles().keySet().stream()
                .map(Object::toString)
                .sorted()
                .findFirst()
                .orElse("it");
        Source source = pick(List.of(new Source("c1", "web/fetch"), new Source("", "web notifications/message")));
        String text = pick(split("example.com|docs.example.com|out/é.txt"));
        return oneIn(4)
                ? List.of(new Finding(pick(List.of(Finding.Kind.values())), argument, text, text, source))
                : List.of();
    }

    PolicyInput input(PolicyRules rules) {
        Tool tool = pick(Tools.ALL);
        ObjectNode arguments = Json.object();
        tool.contract().roles().forEach((name, role) -> arguments.set(name.toString(), argument(role)));
        return PolicyInput.of(
                rules.access(pick(AGENTS), tool),
                Call.of(tool, arguments, new PathContext("/srv", false, null)),
                oneIn(2) ? null : new PlanState("p", "s", oneIn(2)),
                flow(tool),
                Tools.DIGEST);
    }

    Item item(PolicyRules rules) {
        ServerAccess access = rules.access(pick(AGENTS), "files");
        if (oneIn(5)) {
            String name = pick(NAMES);
            return new Item(PolicyInput.ofPrompt(access, name), access.listsPrompt(name));
        }
        String uri = oneIn(4)
                ? pick(split("https://|HTTP://")) + pick(HOSTS) + pick(split("/a|:8443/a?b"))
                : pick(split("demo:/|demo:/|file://|FILE:|")) + path();
        if (oneIn(5)) {
            String template = uri + "/{id}";
            return new Item(PolicyInput.ofTemplate(access, template), access.listsTemplate(template));
        }
        PathContext paths = PathContext.REMOTE;
        return new Item(
                PolicyInput.ofResource(access, uri, ResourceUri.facts(uri, paths), paths),
                access.listsResource(uri, paths));
    }

    private JsonNode argument(Role role) {
        if (role == Role.AMOUNT) {
            return Json.parse(pick(split("1|9.99|1e3")));
        }
        ArrayNode items = Json.array();
        for (int i = role.isTarget() && oneIn(3) ? random.nextInt(3) : 0; i >= 0; i--) {
            items.add(
                    switch (role) {
                        case READ_PATH, WRITE_PATH -> path();
                        case URL ->
                            pick(split("https://|http://|https://u:p@")) + pick(HOSTS) + pick(split("|/|:8443/a?b"));
                        case RECIPIENT -> pick(ADDRESSES);
                        case COMMAND -> pick(COMMANDS);
                        default -> pick(NAMES);
                    });
        }
        return items.size() == 1 ? items.get(0) : items;
    }

    private String path() {
        StringBuilder path = new StringBuilder(pick(split("/srv|/srv|/srv/docs|/SRV|.|/")));
        for (int depth = random.nextInt(4); depth > 0; depth--) {
            path.append('/').append(pick(NAMES));
        }
        return path.toString();
    }

    private ArrayNode some(List<String> choices, int most) {
        ArrayNode some = Json.array();
        for (int i = random.nextInt(most + 1); i > 0; i--) {
            some.add(pick(choices));
        }
        return some;
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private boolean oneIn(int times) {
        return random.nextInt(times) == 0;
    }

    private static List<String> split(String choices) {
        return List.of(choices.split("\\|", -1));
    }
}
