package dev.plangate.review.input;

import dev.plangate.contract.DeclaredContracts;
import dev.plangate.document.BadInputException;
import dev.plangate.document.Pointers;
import dev.plangate.review.Reviewer;
import dev.plangate.review.report.Report;
import java.nio.file.Path;
import java.util.List;
import java.util.TreeMap;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Tells what kind of input a text is, and reviews all that it holds. Input that cannot be read at all throws {@link
 * BadInputException}; a part that cannot is one of the report's errors, and costs only itself.
 */
public final class ReviewInput {
    public static final int MAX_BYTES = 32 << 20;
    public static final int MAX_TOOL_BYTES = 1 << 20;
    public static final int MAX_TOOLS = 10_000;
    public static final int MAX_DEPTH = 128;

    /** The server's name in scopes, when the input gives none. */
    private static final String UNNAMED = "server";

    private static final List<String> HOSTS_SERVERS =
            List.of("/mcpServers", "/mcp_servers", "/servers", "/mcp.servers", "/mcp/servers", "/settings/mcp/servers");

    private ReviewInput() {}

    public static Report review(String name, String text) {
        return review(Path.of(name), text, null);
    }

    /**
     * Reviews a text of any form.
     *
     * @param file only names the text
     * @param publisher a registry's name for the server, which counts over any that the text gives
     */
    public static Report review(Path file, String text, @Nullable String publisher) {
        if (text.length() > MAX_BYTES) {
            throw new BadInputException(file, "the text is larger than the limit of " + (MAX_BYTES >> 20) + " MiB");
        }
        return review(file, Tree.parse(file, text.startsWith("\uFEFF") ? text.substring(1) : text), publisher);
    }

    /** For a host's file in a syntax that someone else has read. */
    public static Report review(Path file, JsonNode root, ToIntFunction<String> lines) {
        return review(file, new Tree(root, lines, new TreeMap<>()), null);
    }

    /**
     * What a configured server lists, which is never read as a manifest. The reviewer has its name and grants.
     *
     * @param otherTools the names of other servers' tools
     */
    public static Report review(
            Path file, String text, Reviewer reviewer, DeclaredContracts declared, List<String> otherTools) {
        Tree tree = Tree.parse(file, text);
        String base = tree.root().path("result").isObject() ? "/result" : "";
        String tools = tree.root().isArray() ? "" : base + "/tools";
        if (!tree.root().at(tools).isArray()) {
            throw new BadInputException(file, "expected the server's tools/list result, with a list under \"tools\"");
        }
        Reading reading = new Reading(file, tree);
        Reviewer among = reviewer.among(names(tree.root().at(tools)), otherTools);
        reading.tools(tools, among, declared, false);
        reading.texts(base, among);
        return reading.report();
    }

    private static Report review(Path file, Tree tree, @Nullable String publisher) {
        JsonNode root = tree.root();
        if (root.has("jsonrpc") && root.has("error")) {
            throw new BadInputException(
                    file, "this is a JSON-RPC error, not a tools/list result; list the tools again");
        }
        String base = root.path("result").isObject()
                ? "/result"
                : root.path("server").isObject() && !root.has("tools") ? "/server" : "";
        JsonNode body = root.at(base);
        String tools = body.isArray() ? base : base + "/tools";
        String name = body.path("name").stringValue("");
        boolean isLoneTool = !name.isEmpty() && (body.has("inputSchema") || body.has("permissions"));
        boolean isRegistryEntry = !isLoneTool && name.contains("/");

        Reviewer reviewer = Reviewer.of(isRegistryEntry ? name : UNNAMED)
                .among(names(root.at(tools)), names(body.path("otherTools")));
        String namespace =
                publisher != null ? publisher : body.path("publisher").stringValue(isRegistryEntry ? name : "");
        reviewer = namespace.isEmpty() ? reviewer : reviewer.publishedAs(namespace);

        Reading reading = new Reading(file, tree);
        if (isLoneTool) {
            reading.tools(List.of(base), reviewer, DeclaredContracts.NONE, true);
        } else {
            // A server could dress its tools as a manifest's, so an answer from one is never read as that.
            reading.tools(tools, reviewer, DeclaredContracts.NONE, !base.equals("/result"));
        }
        if (isRegistryEntry) {
            reading.presentation(base, reviewer);
        }
        reading.texts(base, reviewer);
        reviewHostEntries(root, reading);
        if (!body.path("nextCursor").stringValue("").isEmpty()) {
            reading.note(
                    "this is one page of a longer list; review the server itself, with --server, to see all of it");
        }
        Report report = reading.report();
        if (report.reviews().isEmpty() && report.errors().isEmpty()) {
            throw new BadInputException(
                    file,
                    "nothing to review; expected a list under \"tools\", as in a tools/list result or a manifest, or a"
                            + " host's servers under \"mcpServers\"");
        }
        return report;
    }

    private static void reviewHostEntries(JsonNode root, Reading reading) {
        HOSTS_SERVERS.forEach(reading::hostEntries);
        for (String project : root.path("projects").propertyNames()) {
            reading.hostEntries(Pointers.child("/projects", project) + "/mcpServers");
        }
    }

    private static List<String> names(JsonNode list) {
        return list.valueStream()
                .limit(MAX_TOOLS)
                .map(item -> (item.isString() ? item : item.path("name")).stringValue(""))
                .toList();
    }
}
