package dev.plangate.cli;

import dev.plangate.catalog.CatalogEntry;
import dev.plangate.document.SafeText;
import dev.plangate.document.Spelling;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Reads the API's lists of servers, tools and versions, for the {@code tools} commands. */
final class ToolListing {
    private static final int SHORT_DIGEST = 12;

    private ToolListing() {}

    static List<JsonNode> servers(JsonNode listing, Predicate<String> named) {
        return listing.path("servers")
                .valueStream()
                .filter(server -> named.test(server.path("name").asString()))
                .toList();
    }

    static List<JsonNode> tools(JsonNode listing, Predicate<String> ofServer) {
        return listing.path("tools")
                .valueStream()
                .filter(tool -> ofServer.test(tool.path("server").asString()))
                .toList();
    }

    static String noSuchServer(JsonNode listing, String name) {
        return sentence("There is no server " + SafeText.quote(name)
                + Spelling.suggestion(name, listing.path("servers").findValuesAsString("name")));
    }

    static Optional<String> outage(JsonNode server) {
        return server.path("available").asBoolean()
                ? Optional.empty()
                : Optional.of(sentence("Server " + server.path("name").asString() + " is unavailable: "
                        + server.path("problem").asString()));
    }

    static String sentence(String text) {
        return text.endsWith(".") || text.endsWith("?") ? text : text + ".";
    }

    static String status(JsonNode tool) {
        return tool.path("status").asString();
    }

    static boolean waits(JsonNode tool) {
        return status(tool).equals("pending") || status(tool).equals("changed");
    }

    static boolean isBlocked(JsonNode tool) {
        return status(tool).equals("blocked");
    }

    /** A listing's instructions and prompts, then its tools. */
    static List<JsonNode> everything(JsonNode listing) {
        return Stream.concat(
                        listing.path("texts").valueStream(),
                        listing.path("tools").valueStream())
                .toList();
    }

    /** What {@code --shown} must be for these versions. */
    static String shown(Collection<JsonNode> versions) {
        return CatalogEntry.digestOf(
                versions.stream().map(version -> version.path("id").asString()));
    }

    static String shortDigest(JsonNode tool) {
        return shortened(tool.path("digest").asString());
    }

    static String shortened(String digest) {
        return digest.substring(0, Math.min(digest.length(), SHORT_DIGEST));
    }
}
