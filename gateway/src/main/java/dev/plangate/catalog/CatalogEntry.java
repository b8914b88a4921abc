package dev.plangate.catalog;

import dev.plangate.contract.Tool;
import dev.plangate.contract.ToolDefinition;
import dev.plangate.document.Json;
import dev.plangate.document.Sha256;
import dev.plangate.protocol.MirroredParams;
import dev.plangate.protocol.RawJson;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * A tool as its server offers it now. Only with the status {@code APPROVED} is that the pinned definition.
 *
 * @param pinned the version last approved, if any
 * @param id names this very version in the queue, so that nobody approves a definition that they did not see
 * @param sharedName its name at {@code /mcp}
 */
public record CatalogEntry(
        Tool tool,
        ToolStatus status,
        @Nullable ToolDefinition pinned,
        String id,
        String sharedName,
        RawJson ownListing,
        RawJson sharedListing,
        MirroredParams mirrored) {

    static CatalogEntry of(Tool tool, ToolStatus status, @Nullable ToolDefinition pinned) {
        ToolDefinition definition = tool.definition();
        String id =
                "tool-" + Sha256.hex(tool.server() + "/" + definition.digest()).substring(0, 32);
        String sharedName = SharedNames.of(tool.server(), tool.name());
        ObjectNode renamed = Json.object().setAll((ObjectNode) definition.json());
        return new CatalogEntry(
                tool,
                status,
                pinned,
                id,
                sharedName,
                RawJson.of(definition.json()),
                RawJson.of(renamed.put("name", sharedName)),
                MirroredParams.of(definition.inputSchema()));
    }
}
