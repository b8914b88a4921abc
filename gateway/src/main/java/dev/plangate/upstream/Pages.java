package dev.plangate.upstream;

import dev.plangate.config.Limits;
import dev.plangate.document.Sha256;
import dev.plangate.protocol.RawJson;
import dev.plangate.protocol.RawObject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** The items of all pages of one list. They point into the replies, which count against the budget until closed. */
public final class Pages implements AutoCloseable {
    static final Duration PAGE_TIMEOUT = Duration.ofSeconds(30);

    private static final int MOST_PAGES = 10_000;

    private final List<RawJson> items = new ArrayList<>();
    private final List<Reply> replies = new ArrayList<>();
    private final Set<String> cursors = new HashSet<>();
    private final Set<String> pageDigests = new HashSet<>();
    private long bytes;

    private Pages() {}

    /** {@code member} is where each result holds its items; {@code ask} fetches one page. */
    static CompletableFuture<Pages> read(
            String member, Function<RawObject, CompletableFuture<Reply>> ask, UpstreamContext context) {
        Pages pages = new Pages();
        return pages.readFrom(RawObject.EMPTY, member, ask, context).whenComplete((whole, failure) -> {
            if (failure != null) {
                pages.close();
            }
        });
    }

    public List<RawJson> items() {
        return items;
    }

    @Override
    public void close() {
        replies.forEach(Reply::close);
    }

    private CompletableFuture<Pages> readFrom(
            RawObject params,
            String member,
            Function<RawObject, CompletableFuture<Reply>> ask,
            UpstreamContext context) {
        return ask.apply(params)
                .thenCompose(reply -> {
                    replies.add(reply);
                    return context.workers().runIf(reply.body().isLarge(), () -> add(reply, member, context.limits()));
                })
                .thenCompose(cursor -> cursor.isEmpty()
                        ? CompletableFuture.completedFuture(this)
                        : readFrom(RawObject.EMPTY.with("cursor", cursor.get()), member, ask, context))
                // Some servers send "" to mean the end, and then reject it as a cursor.
                .exceptionallyCompose(
                        failure -> "".equals(params.string("cursor")) && UpstreamException.isRejection(failure)
                                ? CompletableFuture.completedFuture(this)
                                : CompletableFuture.failedFuture(failure));
    }

    /** Gives the next page's cursor, which may be {@code ""}. A repeated cursor or page ends the list. */
    private Optional<String> add(Reply reply, String member, Limits limits) {
        RawObject result = reply.result();
        RawJson page = result.raw(member);
        // Go writes an empty list as null.
        List<RawJson> found = page == null ? null : page.isNull() ? List.of() : page.items();
        if (page == null || found == null) {
            throw UpstreamException.unknown("its answer has no list of " + member);
        }
        if (!found.isEmpty() && !pageDigests.add(Sha256.hex(page.toBytes()))) {
            return Optional.empty();
        }
        items.addAll(found);
        bytes += result.size();
        if (bytes > limits.resultBytes() || replies.size() > MOST_PAGES) {
            throw UpstreamException.unknown("its list of " + member + " is larger than limits.result_bytes ("
                    + limits.resultBytes() + "), or has more than " + MOST_PAGES + " pages");
        }
        return Optional.ofNullable(result.string("nextCursor")).filter(cursors::add);
    }
}
