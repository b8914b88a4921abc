package dev.plangate.console;

import dev.plangate.approval.Obstacle;
import dev.plangate.document.InvalidFieldException;
import dev.plangate.document.WireNames;
import dev.plangate.inbound.ApiError;
import dev.plangate.io.BodyTooLargeException;
import dev.plangate.io.Futures;
import dev.plangate.io.OverloadedException;
import dev.plangate.store.StoreException;
import dev.plangate.task.TaskException;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A request that is not served, and why. Every failure becomes one here, and nowhere else gets a status. */
final class Problem extends RuntimeException {
    private static final Logger LOG = LoggerFactory.getLogger(Problem.class);

    private final ApiError error;
    private final Map<String, String> headers = new HashMap<>();

    Problem(HttpResponseStatus status, String code, String message) {
        this(new ApiError(status, code, message));
    }

    private Problem(ApiError error) {
        super(error.getMessage(), null, false, false);
        this.error = error;
    }

    static Problem badRequest(String message) {
        return new Problem(ApiError.badRequest(message));
    }

    static Problem unauthorized(String message) {
        Problem problem = new Problem(HttpResponseStatus.UNAUTHORIZED, "unauthorized", message);
        problem.headers.put("www-authenticate", "Bearer realm=\"plangate console\"");
        return problem;
    }

    static Problem methodNotAllowed(List<String> allowed) {
        Problem problem = new Problem(
                HttpResponseStatus.METHOD_NOT_ALLOWED,
                "method_not_allowed",
                "This address takes " + String.join(" or ", allowed) + ".");
        problem.headers.put("allow", String.join(", ", allowed));
        return problem;
    }

    static Problem issuerFailed(String message) {
        return new Problem(HttpResponseStatus.BAD_GATEWAY, "issuer_failed", message);
    }

    static Problem forbidden(String message) {
        return new Problem(HttpResponseStatus.FORBIDDEN, "forbidden", message);
    }

    static Problem notFound(String message) {
        return new Problem(HttpResponseStatus.NOT_FOUND, "not_found", message);
    }

    static Problem of(Throwable failure) {
        Throwable cause = Futures.cause(failure);
        if (cause instanceof Problem problem) {
            return problem;
        }
        if (cause instanceof ApiError error) {
            return new Problem(error);
        }
        if (cause instanceof TaskException refusal) {
            return of(refusal);
        }
        if (cause instanceof Obstacle obstacle) {
            return of(obstacle);
        }
        if (cause instanceof InvalidFieldException field) {
            return badRequest("The body is wrong: " + field.getMessage() + ".");
        }
        if (cause instanceof IOException) {
            return badRequest("The body did not arrive whole.");
        }
        if (cause instanceof BodyTooLargeException large) {
            return new Problem(
                    HttpResponseStatus.REQUEST_ENTITY_TOO_LARGE,
                    "too_large",
                    "The body is larger than " + large.limit() + " bytes.");
        }
        if (cause instanceof StoreException) {
            return new Problem(
                    HttpResponseStatus.SERVICE_UNAVAILABLE,
                    "store_unavailable",
                    "The gateway cannot use its store just now, so nothing was changed. Try again shortly.");
        }
        if (cause instanceof OverloadedException) {
            return new Problem(
                    HttpResponseStatus.SERVICE_UNAVAILABLE,
                    "limit_exceeded",
                    "The console is busy: " + cause.getMessage() + ". Try again shortly.");
        }
        LOG.error("A console request failed", cause);
        return new Problem(
                HttpResponseStatus.INTERNAL_SERVER_ERROR, "internal", "The gateway failed; its log says why.");
    }

    private static Problem of(Obstacle obstacle) {
        HttpResponseStatus status = switch (obstacle.type()) {
            case WRONG_ANSWER -> HttpResponseStatus.BAD_REQUEST;
            case FORBIDDEN -> HttpResponseStatus.FORBIDDEN;
            case NOT_FOUND -> HttpResponseStatus.NOT_FOUND;
            case ALREADY_ANSWERED, EXPIRED, INFEASIBLE, CARD_CHANGED, BLOCKED, SECOND_REVIEW, VERSIONS_CHANGED ->
                HttpResponseStatus.CONFLICT;
        };
        Problem problem = new Problem(status, WireNames.of(obstacle.type()), obstacle.getMessage());
        Obstacle.Earlier earlier = obstacle.earlier();
        if (earlier != null) {
            problem.error.json().put("answer", WireNames.of(earlier.answer())).put("answered_by", earlier.person());
        }
        return problem;
    }

    private static Problem of(TaskException refusal) {
        HttpResponseStatus status = switch (refusal.kind()) {
            case BAD_REQUEST, NO_MODEL -> HttpResponseStatus.BAD_REQUEST;
            case FORBIDDEN, FROZEN -> HttpResponseStatus.FORBIDDEN;
            case NOT_FOUND -> HttpResponseStatus.NOT_FOUND;
            case LIMIT_EXCEEDED -> HttpResponseStatus.TOO_MANY_REQUESTS;
        };
        return new Problem(status, WireNames.of(refusal.kind()), Futures.describe(refusal));
    }

    String code() {
        return error.json().path("error").asString();
    }

    Response asJson() {
        return as(Response.json(error::json));
    }

    /** Gives {@code explanation} this problem's status and headers. */
    Response as(Response explanation) {
        return new Response(error.status(), explanation.contentType(), headers, explanation.content());
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
