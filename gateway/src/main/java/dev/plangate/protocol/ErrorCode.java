package dev.plangate.protocol;

/** The JSON-RPC error codes that the gateway gives. Its own lie outside the range that JSON-RPC reserves. */
public enum ErrorCode {
    PARSE_ERROR(-32700),
    INVALID_REQUEST(-32600),
    METHOD_NOT_FOUND(-32601),
    INVALID_PARAMS(-32602),
    INTERNAL_ERROR(-32603),
    /** Only in the revisions with sessions. */
    RESOURCE_NOT_FOUND(-32002),
    HEADER_MISMATCH(-32020),
    MISSING_CAPABILITY(-32021),
    UNSUPPORTED_REVISION(-32022),
    /** Only in revision 2025-11-25. */
    URL_ELICITATION_REQUIRED(-32042),
    /** The request was turned away before it was judged; the HTTP status says why. */
    TURNED_AWAY(-31000),
    /** Policy or a fault stopped a request other than a tool call; {@code data} has the decision. */
    REFUSED(-31001),
    /** What one side said has no faithful form in the other's revision. */
    UNTRANSLATABLE(-31002);

    private final int number;

    ErrorCode(int number) {
        this.number = number;
    }

    public int number() {
        return number;
    }
}
