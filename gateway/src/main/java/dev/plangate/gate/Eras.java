package dev.plangate.gate;

import dev.plangate.catalog.CatalogEntry;
import dev.plangate.document.SafeText;
import dev.plangate.protocol.ErrorCode;
import dev.plangate.protocol.Mcp;
import dev.plangate.protocol.Message;
import dev.plangate.protocol.RawJson;
import dev.plangate.protocol.RawObject;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Turns a server's tools and final responses into the host's era. What a stateless host needs added is added as it is written. */
final class Eras {
    private static final Set<String> STATELESS_MEMBERS = Set.of(Mcp.RESULT_TYPE, "ttlMs", "cacheScope");

    private static final String STRUCTURED = "structuredContent";

    private Eras() {}

    /**
     * A tool as a host may be shown it. Strict hosts refuse a whole list for one schema that is not of an object, which
     * would cost them every other server's tools too.
     */
    static RawJson listing(CatalogEntry entry, boolean statelessHost, boolean amongManyServers) {
        RawJson listing = amongManyServers ? entry.sharedListing() : entry.ownListing();
        JsonNode tool = entry.tool().definition().json();
        boolean looseInput = amongManyServers && !isOfAnObject(tool.path("inputSchema"));
        boolean looseOutput = !statelessHost && tool.has("outputSchema") && !isOfAnObject(tool.path("outputSchema"));
        if (!looseInput && !looseOutput) {
            return listing;
        }
        ObjectNode fitted = (ObjectNode) listing.tree();
        if (looseInput) {
            fitted.withObjectProperty("inputSchema").put("type", "object");
        }
        return RawJson.of(looseOutput ? fitted.without("outputSchema") : fitted);
    }

    static RawObject result(Sender sender, boolean statelessServer, RawObject result) {
        if (statelessServer && !sender.isStateless()) {
            String type = result.string(Mcp.RESULT_TYPE);
            if (type != null && !type.equals("complete")) {
                throw new IllegalStateException(
                        "its result has the type " + SafeText.quote(type) + ", which the host's revision lacks");
            }
            RawObject plain = result.without(STATELESS_MEMBERS::contains).withoutMeta(Mcp.SERVER_META::equals);
            return plain.get(STRUCTURED) instanceof RawJson value && !value.isObject()
                    ? plain.with(STRUCTURED, RawObject.EMPTY.with("result", value))
                    : plain;
        }
        if (!statelessServer && sender.isStateless()) {
            // Its result is final. With a type of its choosing it could ask the host things, past every grant.
            return result.without(STATELESS_MEMBERS::contains);
        }
        // What one agent may read says nothing of another, so no cache in between may share it.
        return statelessServer && result.has("cacheScope") ? result.with("cacheScope", "private") : result;
    }

    static Message.Failure error(HostRequest request, boolean statelessServer, Message.Failure error) {
        boolean statelessHost = request.sender().isStateless();
        if (statelessHost && error.is(ErrorCode.RESOURCE_NOT_FOUND)) {
            return error.withCode(ErrorCode.INVALID_PARAMS);
        }
        if (statelessHost && error.is(ErrorCode.URL_ELICITATION_REQUIRED)) {
            return untranslatable(
                    error,
                    "The server wants a link opened first, which error.data names, in a way that"
                            + " only revision 2025-11-25 has");
        }
        if (statelessServer && !statelessHost && error.is(ErrorCode.MISSING_CAPABILITY)) {
            return untranslatable(
                    error,
                    "The server needs a capability that the host lacks, that its revision cannot"
                            + " have, or that is in no server_requests of the agent's grants");
        }
        boolean notFound = statelessServer
                && !statelessHost
                && request.method().equals(Mcp.RESOURCES_READ)
                && error.is(ErrorCode.INVALID_PARAMS);
        return notFound ? error.withCode(ErrorCode.RESOURCE_NOT_FOUND) : error;
    }

    private static boolean isOfAnObject(JsonNode schema) {
        return schema.path("type").stringValue("").equals("object");
    }

    private static Message.Failure untranslatable(Message.Failure error, String why) {
        Message.Failure recoded = error.withCode(ErrorCode.UNTRANSLATABLE);
        return new Message.Failure(error.id(), recoded.error().with("message", why + ". It said: " + error.message()));
    }
}
