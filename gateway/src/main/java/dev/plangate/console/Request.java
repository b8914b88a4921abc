package dev.plangate.console;

import dev.plangate.io.Body;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import java.net.InetAddress;
import java.util.concurrent.CompletableFuture;

/**
 * A request, safe to read on any thread.
 *
 * @param path not decoded
 * @param body has failed if it was too large, which only those who get as far as reading it are told
 */
record Request(
        HttpMethod method,
        String path,
        String rawQuery,
        HttpHeaders headers,
        InetAddress peer,
        CompletableFuture<Body> body) {

    Parameters query() {
        return new Parameters(rawQuery);
    }

    CompletableFuture<Parameters> form() {
        return body.thenApply(whole -> new Parameters(whole.text()));
    }

    /** The way from this page up to the console's root. Links are relative, since a proxy may add a prefix. */
    String root() {
        long depth = path.chars().filter(c -> c == '/').count() - 1;
        return depth <= 0 ? "./" : "../".repeat((int) depth);
    }
}
