package dev.plangate.protocol;

import dev.plangate.document.Json;
import java.util.Objects;
import tools.jackson.databind.node.ObjectNode;

/** The names that MCP, and the gateway's additions to it, put on the wire. */
public final class Mcp {
    public static final String INITIALIZE = "initialize";
    public static final String INITIALIZED = "notifications/initialized";
    public static final String PING = "ping";
    public static final String TOOLS_LIST = "tools/list";
    public static final String TOOLS_CALL = "tools/call";
    public static final String TOOLS_CHANGED = "notifications/tools/list_changed";
    public static final String PROGRESS = "notifications/progress";
    public static final String CANCELLED = "notifications/cancelled";

    public static final String DISCOVER = "server/discover";
    public static final String LISTEN = "subscriptions/listen";
    public static final String LISTENING = "notifications/subscriptions/acknowledged";
    public static final String PROMPTS_LIST = "prompts/list";
    public static final String PROMPTS_GET = "prompts/get";
    public static final String PROMPTS_CHANGED = "notifications/prompts/list_changed";
    public static final String RESOURCES_LIST = "resources/list";
    public static final String TEMPLATES_LIST = "resources/templates/list";
    public static final String RESOURCES_READ = "resources/read";
    public static final String RESOURCES_CHANGED = "notifications/resources/list_changed";
    public static final String SUBSCRIBE = "resources/subscribe";
    public static final String UNSUBSCRIBE = "resources/unsubscribe";
    public static final String RESOURCE_UPDATED = "notifications/resources/updated";
    public static final String COMPLETE = "completion/complete";
    public static final String SET_LEVEL = "logging/setLevel";
    public static final String LOG = "notifications/message";
    public static final String ROOTS_CHANGED = "notifications/roots/list_changed";
    public static final String ELICITATION_COMPLETE = "notifications/elicitation/complete";
    public static final String TASKS_GET = "tasks/get";
    public static final String TASKS_RESULT = "tasks/result";
    public static final String TASKS_UPDATE = "tasks/update";
    public static final String TASKS_CANCEL = "tasks/cancel";
    public static final String TASKS_LIST = "tasks/list";
    public static final String TASK_STATUS = "notifications/tasks/status";

    public static final String RESULT_TYPE = "resultType";
    public static final String INPUT_REQUIRED = "input_required";
    public static final String INPUT_REQUESTS = "inputRequests";
    public static final String INPUT_RESPONSES = "inputResponses";
    public static final String REQUEST_STATE = "requestState";
    public static final String TASKS_EXTENSION = "io.modelcontextprotocol/tasks";

    public static final String META = "_meta";
    public static final String PROGRESS_TOKEN = "progressToken";
    public static final String REVISION_META = "io.modelcontextprotocol/protocolVersion";
    public static final String CLIENT_META = "io.modelcontextprotocol/clientInfo";
    public static final String CAPABILITIES_META = "io.modelcontextprotocol/clientCapabilities";
    public static final String LOG_LEVEL_META = "io.modelcontextprotocol/logLevel";
    public static final String SERVER_META = "io.modelcontextprotocol/serverInfo";
    public static final String SUBSCRIPTION_META = "io.modelcontextprotocol/subscriptionId";
    public static final String RELATED_TASK_META = "io.modelcontextprotocol/related-task";
    public static final String OWN_META_PREFIX = "dev.plangate/";
    public static final String PLAN_META = OWN_META_PREFIX + "plan";
    public static final String DECISION_META = OWN_META_PREFIX + "decision";
    public static final String ASKER_META = OWN_META_PREFIX + "server";

    public static final String SESSION_HEADER = "mcp-session-id";
    public static final String REVISION_HEADER = "mcp-protocol-version";
    public static final String METHOD_HEADER = "mcp-method";
    public static final String NAME_HEADER = "mcp-name";
    public static final String LAST_EVENT_HEADER = "last-event-id";
    public static final String PLAN_HEADER = "plangate-plan";
    public static final String RUN_HEADER = "plangate-run";

    public static final String JSON = "application/json";
    public static final String EVENT_STREAM = "text/event-stream";

    private Mcp() {}

    /** How the gateway introduces itself, to hosts and to servers. */
    public static ObjectNode implementation() {
        String version = Mcp.class.getPackage().getImplementationVersion();
        return Json.object().put("name", "plangate").put("version", Objects.requireNonNullElse(version, "unpackaged"));
    }
}
