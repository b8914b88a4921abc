package dev.plangate.upstream;

import dev.plangate.io.Body;
import dev.plangate.protocol.Message;
import dev.plangate.protocol.RawObject;

/** A server's response, and the body that it points into. Its receiver closes it once the response has been sent on. */
public record Reply(Message.Response response, Body body) implements AutoCloseable {
    /** For a reply that is known to be no error. */
    RawObject result() {
        return ((Message.Result) response).result();
    }

    @Override
    public void close() {
        body.close();
    }
}
