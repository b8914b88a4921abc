package dev.plangate.console;

import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * A table of paths, each with at most one {@code {id}}.
 *
 * @param <V> what is known of the visitor by the time a handler runs
 */
final class Routes<V> {
    private static final String ID = "{id}";

    /** Must not block. {@code id} is decoded, and empty where the path has none. */
    @FunctionalInterface
    interface Handler<V> {
        CompletableFuture<Response> handle(V visitor, Request request, String id);
    }

    private record Route<V>(HttpMethod method, String pattern, Handler<V> handler) {
        Optional<String> idIn(String path) {
            int at = pattern.indexOf(ID);
            if (at < 0) {
                return path.equals(pattern) ? Optional.of("") : Optional.empty();
            }
            String suffix = pattern.substring(at + ID.length());
            int end = path.length() - suffix.length();
            return end > at && path.startsWith(pattern.substring(0, at)) && path.endsWith(suffix)
                    ? Optional.of(path.substring(at, end)).filter(id -> !id.contains("/"))
                    : Optional.empty();
        }
    }

    private final List<Route<V>> routes = new ArrayList<>();

    Routes<V> get(String pattern, Handler<V> handler) {
        routes.add(new Route<>(HttpMethod.GET, pattern, handler));
        return this;
    }

    Routes<V> post(String pattern, Handler<V> handler) {
        routes.add(new Route<>(HttpMethod.POST, pattern, handler));
        return this;
    }

    /** Each route as {@code METHOD PATTERN}. */
    List<String> describe() {
        return routes.stream().map(route -> route.method + " " + route.pattern).toList();
    }

    boolean has(String path) {
        return routes.stream().anyMatch(route -> route.idIn(path).isPresent());
    }

    CompletableFuture<Response> dispatch(V visitor, Request request) {
        List<String> allowed = new ArrayList<>();
        for (Route<V> route : routes) {
            Optional<String> id = route.idIn(request.path());
            if (id.isPresent() && route.method.equals(request.method())) {
                return route.handler.handle(visitor, request, Parameters.decodeSegment(id.get()));
            }
            id.ifPresent(matched -> allowed.add(route.method.name()));
        }
        if (allowed.isEmpty()) {
            throw new Problem(HttpResponseStatus.NOT_FOUND, "not_found", "There is nothing at this address.");
        }
        throw Problem.methodNotAllowed(allowed);
    }
}
