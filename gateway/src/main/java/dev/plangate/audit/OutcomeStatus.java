package dev.plangate.audit;

/** How a forwarded call ended. */
public enum OutcomeStatus {
    OK,
    /** The server answered with {@code isError}. */
    TOOL_ERROR,
    /** The server answered with a JSON-RPC error. */
    PROTOCOL_ERROR,
    /** The server wants something from the host, after which a later round goes on. */
    INPUT_REQUIRED,
    /** The server runs the call as a task. */
    TASK_STARTED,
    CANCELLED,
    /** The call was admitted, but certainly never reached the server. */
    NOT_SENT,
    OUTCOME_UNKNOWN,
    RESULT_WITHHELD
}
