package dev.plangate.host.bridge;

import dev.plangate.protocol.HeaderValues;
import dev.plangate.protocol.Mcp;
import dev.plangate.protocol.Message;
import dev.plangate.protocol.RawJson;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * What a handshake settled.
 *
 * @param listChanges the notifications with which the gateway may say that a list changed
 */
record Session(@Nullable String id, String revision, List<String> listChanges) {

    static Session of(Reply reply, Message.Result initialized) {
        RawJson declared = initialized.result().raw("capabilities");
        List<String> changes = new ArrayList<>();
        if (declared != null) {
            JsonNode capabilities = declared.tree();
            for (String list : List.of("tools", "prompts", "resources")) {
                if (capabilities.has(list)) {
                    changes.add(changeOf(list));
                }
            }
        }
        String revision = Objects.requireNonNullElse(initialized.result().string("protocolVersion"), "");
        return new Session(reply.header(Mcp.SESSION_HEADER), revision, changes);
    }

    static String changeOf(String list) {
        return "notifications/" + list + "/list_changed";
    }

    Map<String, String> headers() {
        Map<String, String> headers = new HashMap<>();
        if (id != null) {
            headers.put(Mcp.SESSION_HEADER, id);
        }
        if (!revision.isEmpty()) {
            headers.put(Mcp.REVISION_HEADER, HeaderValues.encode(revision));
        }
        return headers;
    }
}
