package dev.plangate.protocol;

/** The JSON-RPC error codes that the gateway gives. Its own lie outside the range that JSON-RPC reserves. */
public enum ErrorCode {
    PARSE_ERROR(-32700),
    INVALID_REQUEST(-32600),
    METHOD_NOT_FOUND(-32601),
    INVALID_PARAMS(-32602),
    INTERNAL_ERROR(-32603),
    /** The request was turned away before it was judged; the HTTP status says why. */
    TURNED_AWAY(-31000);

    private final int number;

    ErrorCode(int number) {
        this.number = number;
    }

    public int number() {
        return number;
    }
}
