package dev.plangate.grant;

import org.jspecify.annotations.Nullable;

/** What a server may ask of a host, as a grant's {@code server_requests} names it. */
public enum ServerRequest {
    ELICITATION("elicitation/create"),
    SAMPLING("sampling/createMessage"),
    ROOTS("roots/list");

    private final String method;

    ServerRequest(String method) {
        this.method = method;
    }

    public String method() {
        return method;
    }

    /** Null for any other method. */
    public static @Nullable ServerRequest ofMethod(String method) {
        for (ServerRequest request : values()) {
            if (request.method.equals(method)) {
                return request;
            }
        }
        return null;
    }
}
