package dev.plangate.review;

import dev.plangate.contract.Consequence;
import dev.plangate.contract.Contract;
import dev.plangate.contract.Contracts;
import dev.plangate.contract.DeclaredContracts;
import dev.plangate.contract.Tool;
import dev.plangate.contract.ToolDefinition;
import dev.plangate.document.CanonicalJson;
import dev.plangate.document.Field;
import dev.plangate.document.Json;
import dev.plangate.document.WireNames;
import dev.plangate.grant.GrantedReach;
import dev.plangate.grant.Mode;
import dev.plangate.grant.PolicyRules;
import dev.plangate.review.Review.Kind;
import dev.plangate.review.text.Evidence;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Reviews what one server offers. Immutable and safe to share; make one for a listing, not for each tool. It starts
 * nothing and opens nothing, and its time is linear in what it reads, but it is no work for an event loop.
 */
public final class Reviewer {
    private static final Set<String> PLAIN_HEADERS = Set.of("accept", "content-type", "user-agent");

    private final String server;
    private final Names names;
    private final @Nullable Publisher publisher;
    private final @Nullable PolicyRules rules;

    private Reviewer(String server, Names names, @Nullable Publisher publisher, @Nullable PolicyRules rules) {
        this.server = server;
        this.names = names;
        this.publisher = publisher;
        this.rules = rules;
    }

    public static Reviewer of(String server) {
        return new Reviewer(server, Names.NONE, null, null);
    }

    public String server() {
        return server;
    }

    /** Whether any of these request headers could carry a credential. */
    public static boolean authenticates(Collection<String> headers) {
        return headers.stream().anyMatch(name -> !PLAIN_HEADERS.contains(name.toLowerCase(Locale.ROOT)));
    }

    /** With the names of this server's tools and of other servers', for look-alikes and steering. */
    public Reviewer among(Collection<String> ownTools, Collection<String> otherTools) {
        return new Reviewer(server, new Names(ownTools, otherTools), publisher, rules);
    }

    /** With a registry's name for the server, such as {@code com.example/notes}, for claims of affiliation. */
    public Reviewer publishedAs(String namespace) {
        return new Reviewer(server, names, new Publisher(namespace), rules);
    }

    /** With a gateway's grants, which then say what a dangerous tool may really do. */
    public Reviewer under(PolicyRules policy) {
        return new Reviewer(server, names, publisher, policy);
    }

    /** With the contract that is inferred from the definition alone. */
    public Review tool(ToolDefinition definition) {
        return tool(definition, Contracts.of(server, definition, DeclaredContracts.NONE));
    }

    public Review tool(Tool tool) {
        return tool(tool.definition(), tool.contract());
    }

    Review tool(ToolDefinition definition, Contract contract) {
        return review(definition, contract, null, new Findings());
    }

    public Review tool(ListedTool tool, Contract contract) {
        Findings findings = new Findings();
        String fault = tool.fault();
        if (fault != null) {
            findings.add("SCHEMA-01", "/inputSchema", Evidence.name(fault));
        }
        return review(tool.definition(), contract, tool.manifest(), findings);
    }

    public Review instructions(String text) {
        return words(Kind.INSTRUCTIONS, server, Json.object().put("instructions", text));
    }

    /** An item of {@code prompts/list}, or the result of {@code prompts/get}. */
    public Review prompt(JsonNode prompt) {
        return words(Kind.PROMPT, prompt.path("name").stringValue("prompt"), prompt);
    }

    /** Whatever else presents the server, such as its entry in a registry. */
    public Review presentation(JsonNode entry) {
        return words(Kind.SERVER, server, entry);
    }

    /** How a remote server is reached. Throws {@code InvalidFieldException} for a malformed URL. */
    public Review endpoint(String url, boolean authenticated) {
        JsonNode json = Json.object().put("url", url).put("authenticated", authenticated);
        return other(
                Kind.SERVER,
                server,
                json,
                findings -> Endpoint.read(Field.root(json).get("url"), authenticated)
                        .check(findings));
    }

    /** The server's entry in a host's configuration. Throws {@code InvalidFieldException} for a malformed one. */
    public Review hostEntry(JsonNode settings) {
        return other(Kind.HOST_ENTRY, server, settings, findings -> {
            HostEntryCheck.run(Field.root(settings), findings);
            names.check(server, findings);
        });
    }

    private Review review(
            ToolDefinition definition, Contract contract, @Nullable Manifest manifest, Findings findings) {
        TextCheck text = new TextCheck(findings, names, publisher);
        text.walk(definition.json());
        names.check(definition.name(), findings);
        if (definition.json().hasNonNull("description")
                && !definition.json().path("description").isString()) {
            findings.add("SCHEMA-01", "/description", "must be text");
        }
        SchemaCheck.run(definition.inputSchema(), findings);

        Consequence tier = manifest == null ? contract.consequence() : manifest.tier(contract);
        List<Permission> permissions = manifest == null ? List.of() : manifest.permissions();
        AccessCheck access = new AccessCheck(new Abilities(definition, contract, tier, text, permissions), findings);
        checkAccess(access, definition.name(), contract, manifest);
        if (manifest != null && manifest.endpoint() != null) {
            manifest.endpoint().check(findings);
        }

        Map<String, String> roles = new LinkedHashMap<>();
        contract.roles().forEach((argument, role) -> roles.put(Evidence.name(argument.toString()), WireNames.of(role)));
        List<String> scopes = permissions.isEmpty()
                ? contract.scopes()
                : permissions.stream().map(Permission::text).toList();
        return new Review(
                Kind.TOOL,
                Evidence.name(definition.name()),
                definition.digest(),
                tier,
                scopes.stream().map(Evidence::name).toList(),
                Collections.unmodifiableMap(roles),
                findings.toList());
    }

    /** Against the tool's manifest, else against the gateway's grants, else against nothing. */
    private void checkAccess(AccessCheck access, String tool, Contract contract, @Nullable Manifest manifest) {
        if (manifest != null) {
            access.within(List.of(manifest.allowance()));
        } else if (rules == null) {
            access.alone();
        } else if (rules.mode() == Mode.OBSERVE) {
            access.within(List.of(Allowance.observed()));
        } else {
            access.within(GrantedReach.of(rules, server, tool).stream()
                    .map(grant -> Allowance.of(grant, contract))
                    .toList());
        }
    }

    private Review words(Kind kind, String name, JsonNode json) {
        return other(kind, name, json, findings -> new TextCheck(findings, names, publisher).walk(json));
    }

    private static Review other(Kind kind, String name, JsonNode json, Consumer<Findings> check) {
        Findings findings = new Findings();
        check.accept(findings);
        return new Review(
                kind,
                Evidence.name(name),
                CanonicalJson.digest(json),
                kind == Kind.HOST_ENTRY ? Consequence.ACT : Consequence.READ,
                List.of(),
                Map.of(),
                findings.toList());
    }
}
