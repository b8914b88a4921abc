package dev.plangate.gate;

import dev.plangate.io.Futures;
import dev.plangate.protocol.Mcp;
import dev.plangate.protocol.Message;
import dev.plangate.protocol.RawObject;
import dev.plangate.upstream.Audience;
import java.util.concurrent.CompletableFuture;

/** Asks a host to show its user one of the console's pages: a URL elicitation, in the form that each era has. */
record LinkRequest(String message, String url) {
    /** Of the input request, and so of a stateless host's reply. */
    static final String KEY = "dev.plangate/approval";

    private static final String METHOD = "elicitation/create";
    private static final String ID = "elicitationId";

    /** Tells a host with sessions that the page has served its purpose. */
    static void complete(Audience host, String id) {
        Message.Notification complete =
                new Message.Notification(Mcp.ELICITATION_COMPLETE, RawObject.EMPTY.with(ID, id));
        Futures.logFailure(host.tell(complete, false), "Telling a host that a link is done with");
    }

    /** For a host with sessions. */
    CompletableFuture<Message.Response> ask(Audience host, String id) {
        return host.ask(METHOD, params().with(ID, id));
    }

    /** For a stateless host, whose request must end with this. */
    RawObject asResult() {
        RawObject request = RawObject.EMPTY.with("method", METHOD).with("params", params());
        return RawObject.EMPTY
                .with(Mcp.RESULT_TYPE, Mcp.INPUT_REQUIRED)
                .with(Mcp.INPUT_REQUESTS, RawObject.EMPTY.with(KEY, request));
    }

    private RawObject params() {
        return RawObject.EMPTY.with("mode", "url").with("message", message).with("url", url);
    }
}
