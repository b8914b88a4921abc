package dev.plangate.http;

import io.netty.handler.codec.http.HttpResponse;
import java.nio.ByteBuffer;

/**
 * Receives one response, on its connection's event loop. The last call is {@link #onEnd} or {@link #onFailure}. An
 * exception from the other two closes the connection and comes back as the failure.
 */
public interface ResponseHandler {
    void onHead(HttpResponse head);

    /** The buffer is valid only during the call. */
    void onContent(ByteBuffer content);

    void onEnd();

    void onFailure(Throwable cause);
}
