package dev.plangate.upstream;

import dev.plangate.io.Body;
import dev.plangate.protocol.Message;

/** A server's response, and the body that it points into. Its receiver closes it once the response has been sent on. */
public record Reply(Message.Response response, Body body) implements AutoCloseable {
    @Override
    public void close() {
        body.close();
    }
}
