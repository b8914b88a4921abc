package dev.plangate.bundle;

import dev.plangate.config.BundleSettings;
import dev.plangate.document.Durations;
import dev.plangate.http.OneRequest;
import dev.plangate.io.BodyTooLargeException;
import dev.plangate.io.Futures;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Fetches a bundle from its server. */
final class Download {
    @SuppressWarnings("ArrayRecordComponent") // Handed over without a copy, and never compared.
    record Copy(byte[] archive, @Nullable String etag) {}

    private Download() {}

    /** Empty when the bundle still has the ETag {@code known}. Fails with a {@link BundleException}. */
    static CompletableFuture<Optional<Copy>> start(
            BundleSettings.Server server, @Nullable String known, Network network) {
        HttpHeaders headers = new DefaultHttpHeaders();
        server.headers().forEach(headers::set);
        // Some stores label a .tar.gz as gzip-encoded to whoever accepts that, and it would arrive unpacked.
        headers.set(HttpHeaderNames.ACCEPT_ENCODING, "identity");
        if (known != null) {
            headers.set(HttpHeaderNames.IF_NONE_MATCH, known);
        }
        return new OneRequest(
                        network.connector(), network.loops().next(), server.url(), server.route(), Archive.MAX_PACKED)
                .readingBodyIf(status -> status == 200)
                .send(HttpMethod.GET, headers, new byte[0], server.timeout())
                .handle((response, failure) -> {
                    if (failure != null) {
                        throw new BundleException(explain(failure, server));
                    }
                    return response.status() == 304 && known != null ? Optional.empty() : Optional.of(copyIn(response));
                });
    }

    private static Copy copyIn(OneRequest.Response response) {
        int status = response.status();
        if (status != 200) {
            throw new BundleException("the server answered with HTTP status " + status
                    + (status / 100 == 3 ? "; redirects are not followed, so give the final URL" : ""));
        }
        return new Copy(response.body().toBytes(), response.headers().get(HttpHeaderNames.ETAG));
    }

    private static String explain(Throwable failure, BundleSettings.Server server) {
        if (failure instanceof TimeoutException) {
            return "it did not arrive within " + Durations.format(server.timeout());
        }
        return failure instanceof BodyTooLargeException
                ? Archive.TOO_LARGE
                : "it could not be fetched: " + Futures.describe(failure);
    }
}
