package dev.plangate.inbound;

import dev.plangate.approval.Submission;
import dev.plangate.decision.Reason;
import dev.plangate.decision.ReasonCode;
import dev.plangate.document.Json;
import io.netty.handler.codec.http.HttpResponseStatus;
import tools.jackson.databind.node.ObjectNode;

/** Ends a request to {@code /plans} or to the console's API, which share one shape of error. */
public final class ApiError extends RuntimeException {
    private final HttpResponseStatus status;
    private final ObjectNode json;

    public ApiError(HttpResponseStatus status, String code, String message) {
        super(message, null, false, false);
        this.status = status;
        this.json = Json.object().put("error", code).put("message", message);
    }

    public static ApiError badRequest(String message) {
        return new ApiError(HttpResponseStatus.BAD_REQUEST, "bad_request", message);
    }

    /** Gives the plan's id, or throws why it was not taken. */
    public static String unlessTaken(Submission submission) {
        if (submission instanceof Submission.Malformed malformed) {
            ApiError error = new ApiError(HttpResponseStatus.BAD_REQUEST, "malformed_plan", malformed.message());
            error.json.set("faults", malformed.faults());
            throw error;
        }
        if (submission instanceof Submission.Refused refused) {
            Reason reason = refused.reason();
            throw new ApiError(
                    reason.is(ReasonCode.FROZEN) ? HttpResponseStatus.FORBIDDEN : HttpResponseStatus.TOO_MANY_REQUESTS,
                    reason.code(),
                    reason.message());
        }
        return ((Submission.Taken) submission).id();
    }

    public HttpResponseStatus status() {
        return status;
    }

    /** The body, to which a caller may add members. */
    public ObjectNode json() {
        return json;
    }
}
