package dev.plangate.upstream;

import dev.plangate.contract.InvalidToolException;
import dev.plangate.contract.ToolDefinition;
import dev.plangate.document.SafeText;
import dev.plangate.io.Futures;
import dev.plangate.protocol.MirroredParams;
import dev.plangate.protocol.RawJson;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;

/** The definitions in a server's {@code tools/list}. A malformed tool costs only itself. */
final class ToolListing {
    private static final Logger LOG = LoggerFactory.getLogger(ToolListing.class);

    private ToolListing() {}

    static List<ToolDefinition> of(String server, List<RawJson> items, int limit, boolean mirrorsHeaders) {
        if (items.size() > limit) {
            throw UpstreamException.unknown("it lists more than limits.tools (" + limit + ")");
        }
        Map<String, ToolDefinition> tools = new LinkedHashMap<>();
        Set<String> ambiguous = new HashSet<>();
        for (RawJson item : items) {
            try {
                ToolDefinition tool = ToolDefinition.of(item.tree());
                String problem =
                        mirrorsHeaders ? MirroredParams.of(tool.inputSchema()).problem() : null;
                if (problem != null) {
                    LOG.warn("Server {}: the tool {} is left out: {}", server, SafeText.quote(tool.name()), problem);
                    continue;
                }
                ToolDefinition earlier = tools.putIfAbsent(tool.name(), tool);
                if (earlier != null && !earlier.digest().equals(tool.digest()) && ambiguous.add(tool.name())) {
                    LOG.warn(
                            "Server {} lists two different tools named {}; both are left out",
                            server,
                            SafeText.quote(tool.name()));
                }
            } catch (InvalidToolException | JacksonException | NumberFormatException e) {
                LOG.warn("Server {}: a tool is left out: {}", server, SafeText.excerpt(Futures.describe(e)));
            }
        }
        tools.keySet().removeAll(ambiguous);
        return List.copyOf(tools.values());
    }
}
