package dev.plangate.it;

import static dev.plangate.it.Step.call;
import static dev.plangate.it.Step.send;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** The reference servers, and what to ask of each. All that they keep is in the folder that they are given. */
enum RealServer {
    /** Its gzip tool fetches from the network, so no step calls it. */
    EVERYTHING,
    FILESYSTEM,
    MEMORY;

    private static final String DOCUMENT = "demo://resource/static/document/features.md";
    private static final String GRAPH = "memory://knowledge-graph";

    String id() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** For {@code node}. */
    List<String> arguments(Path folder) {
        String script = Disk.NODE + "/node_modules/@modelcontextprotocol/server-" + id() + "/dist/index.js";
        return this == FILESYSTEM ? List.of(script, folder.toString()) : List.of(script);
    }

    Map<String, String> environment(Path folder) {
        return this == MEMORY ? Map.of("MEMORY_FILE_PATH", folder + "/memory.jsonl") : Map.of();
    }

    /** A request of each kind that needs no earlier one in its session and nothing from the host. */
    List<Step> briefSteps(Path folder) {
        return switch (this) {
            case EVERYTHING ->
                List.of(
                        send("tools/list", "{}"),
                        call("get-structured-content", "{location: 'Chicago'}"),
                        send("resources/list", "{}"),
                        send("resources/templates/list", "{}"),
                        send("resources/read", "{uri: 'demo://resource/dynamic/blob/7'}"),
                        send("prompts/list", "{}"),
                        send("prompts/get", "{name: 'args-prompt', arguments: {city: 'Oslo'}}"),
                        send("logging/setLevel", "{level: 'debug'}"));
            case FILESYSTEM ->
                List.of(
                        send("tools/list", "{}"),
                        call("write_file", "{path: '%s/a b.txt', content: 'één\\n\"two\"\\n😀\\n'}".formatted(folder)),
                        call("read_text_file", "{path: '%s/a b.txt'}".formatted(folder)));
            case MEMORY ->
                List.of(
                        send("tools/list", "{}"),
                        call("create_entities", """
                                {entities: [{name: 'gate', entityType: 'class', observations: ['judges calls']},
                                            {name: 'store', entityType: 'class', observations: []}]}"""),
                        send("resources/read", "{uri: '%s'}".formatted(GRAPH)));
        };
    }

    List<Step> steps(Path folder) {
        List<Step> more = switch (this) {
            case EVERYTHING -> everything();
            case FILESYSTEM -> filesystem(folder);
            case MEMORY -> memory();
        };
        return Stream.concat(briefSteps(folder).stream(), more.stream()).toList();
    }

    /** For {@link #EVERYTHING}: tasks that the server runs, then tasks that it has the host run. */
    static List<Step> taskSteps() {
        String research = "{name: 'simulate-research-query', arguments: {topic: 'python', ambiguous: true}, task: {}}";
        return List.of(
                send("tools/list", "{}"),
                send("tools/call", research),
                send("tasks/result", "{}").hearing(2, "elicitation/create|tasks/status.*completed"),
                send("tasks/get", "{}"),
                send("tasks/list", "{}"),
                send("tasks/cancel", "{}").failing(),
                call("trigger-sampling-request-async", "{prompt: 'Hello'}").hearing(1, "sampling/createMessage"),
                call("trigger-elicitation-request-async", "{}").hearing(1, "elicitation/create"));
    }

    private static List<Step> everything() {
        return List.of(
                call("echo", "{message: 'één \"two\" \\\\ 😀'}"),
                call("get-sum", "{a: 0.1, b: 1e21}"),
                call("get-tiny-image", "{}"),
                call("get-annotated-message", "{messageType: 'error', includeImage: true}"),
                call("get-resource-links", "{count: 2}"),
                call("get-resource-reference", "{resourceType: 'Blob', resourceId: 2}"),
                call("get-resource-reference", "{resourceId: 0}").failing(),
                send("resources/read", "{uri: '%s'}".formatted(DOCUMENT)),
                send("resources/read", "{uri: 'demo://resource/dynamic/text/7'}"),
                send("resources/read", "{uri: 'demo://absent'}").failing(),
                send("prompts/get", "{name: 'simple-prompt'}"),
                send("prompts/get", "{name: 'resource-prompt', arguments: {resourceType: 'Text', resourceId: '3'}}"),
                send("prompts/get", "{name: 'args-prompt', arguments: {}}").failing(),
                send("completion/complete", """
                        {ref: {type: 'ref/prompt', name: 'completable-prompt'}, argument: {name: 'name', value: ''},
                         context: {arguments: {department: 'Sales'}}}"""),
                send("completion/complete", """
                        {ref: {type: 'ref/resource', uri: 'demo://resource/dynamic/text/{resourceId}'},
                         argument: {name: 'resourceId', value: '12'}}"""),
                send("tools/call", """
                        {name: 'trigger-long-running-operation', arguments: {duration: 0.3, steps: 3},
                         _meta: {progressToken: 'slow'}}""").hearing(3, "notifications/progress"),
                call("toggle-simulated-logging", "{}").hearing(1, "level.message"),
                call("toggle-simulated-logging", "{}"),
                send("resources/subscribe", "{uri: '%s'}".formatted(DOCUMENT)),
                call("toggle-subscriber-updates", "{}").hearing(1, "resources/updated"),
                call("toggle-subscriber-updates", "{}"),
                send("resources/unsubscribe", "{uri: '%s'}".formatted(DOCUMENT)),
                call("trigger-sampling-request", "{prompt: 'Hello'}").hearing(1, "sampling/createMessage"),
                call("trigger-elicitation-request", "{}").hearing(1, "elicitation/create"),
                call("trigger-url-elicitation", "{url: 'https://example.com/consent', elicitationId: 'one'}")
                        .hearing(1, "elicitation/create"),
                call("get-roots-list", "{}"));
    }

    private static List<Step> filesystem(Path folder) {
        return List.of(
                call("list_allowed_directories", "{}"),
                call("create_directory", "{path: '%s/sub'}".formatted(folder)),
                call("edit_file", "{path: '%s/a b.txt', edits: [{oldText: 'two', newText: '2'}]}".formatted(folder)),
                call("move_file", "{source: '%1$s/a b.txt', destination: '%1$s/sub/c.png'}".formatted(folder)),
                call("read_file", "{path: '%s/sub/c.png', head: 1}".formatted(folder)),
                call("read_media_file", "{path: '%s/sub/c.png'}".formatted(folder)),
                call("read_multiple_files", "{paths: ['%1$s/sub/c.png', '%1$s/absent']}".formatted(folder)),
                call("read_text_file", "{path: '%s/absent'}".formatted(folder)).failing(),
                call("list_directory", "{path: '%s'}".formatted(folder)),
                call("list_directory_with_sizes", "{path: '%s/sub'}".formatted(folder)),
                call("directory_tree", "{path: '%s'}".formatted(folder)),
                call("search_files", "{path: '%s', pattern: '**/*.png'}".formatted(folder)),
                call("get_file_info", "{path: '%s/sub/c.png'}".formatted(folder)));
    }

    private static List<Step> memory() {
        String relations = "{relations: [{from: 'gate', to: 'store', relationType: 'writes to'}]}";
        return List.of(
                send("resources/list", "{}"),
                send("resources/subscribe", "{uri: '%s'}".formatted(GRAPH)),
                call("create_relations", relations).hearing(1, "resources/updated"),
                send("resources/unsubscribe", "{uri: '%s'}".formatted(GRAPH)),
                call("add_observations", "{observations: [{entityName: 'store', contents: ['is SQLite']}]}"),
                call("add_observations", "{observations: [{entityName: 'absent', contents: []}]}")
                        .failing(),
                call("search_nodes", "{query: 'sqlite'}"),
                call("open_nodes", "{names: ['gate', 'store']}"),
                call("delete_observations", "{deletions: [{entityName: 'gate', observations: ['judges calls']}]}"),
                call("delete_relations", relations),
                call("delete_entities", "{entityNames: ['store']}"),
                call("read_graph", "{}"));
    }
}
