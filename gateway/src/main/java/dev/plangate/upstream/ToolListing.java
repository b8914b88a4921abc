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
import java.util.function.Consumer;
import tools.jackson.core.JacksonException;

/** The definitions in a server's {@code tools/list}. A malformed tool costs only itself. */
final class ToolListing {
    private ToolListing() {}

    /** {@code leftOut} hears a sentence for each tool that is. */
    static List<ToolDefinition> of(List<RawJson> items, int limit, boolean mirrorsHeaders, Consumer<String> leftOut) {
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
                    leftOut.accept("the tool " + SafeText.quote(tool.name()) + " is left out: " + problem);
                    continue;
                }
                ToolDefinition earlier = tools.putIfAbsent(tool.name(), tool);
                if (earlier != null && !earlier.digest().equals(tool.digest()) && ambiguous.add(tool.name())) {
                    leftOut.accept("it lists two different tools named " + SafeText.quote(tool.name())
                            + "; both are left out");
                }
            } catch (InvalidToolException | JacksonException e) {
                leftOut.accept("a tool is left out: " + SafeText.excerpt(Futures.describe(e)));
            }
        }
        tools.keySet().removeAll(ambiguous);
        return List.copyOf(tools.values());
    }
}
