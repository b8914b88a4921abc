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

    public static final String META = "_meta";
    public static final String PROGRESS_TOKEN = "progressToken";
    public static final String OWN_META_PREFIX = "dev.plangate/";
    public static final String PLAN_META = OWN_META_PREFIX + "plan";
    public static final String DECISION_META = OWN_META_PREFIX + "decision";

    public static final String SESSION_HEADER = "mcp-session-id";
    public static final String REVISION_HEADER = "mcp-protocol-version";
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
