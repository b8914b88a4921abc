package dev.plangate.http;

/** What a listener serves. */
@FunctionalInterface
public interface HttpService {
    /**
     * Called on the connection's event loop as soon as a request's head has arrived, so that a stranger can be refused
     * before any body is kept. The service must answer, now or later. If it wants the body it calls {@link
     * Exchange#readBody} before it returns; otherwise the body is discarded.
     */
    void serve(Exchange exchange);
}
