package dev.plangate.egress;

import dev.plangate.facts.UrlReader;
import dev.plangate.fuzz.Expect;
import dev.plangate.fuzz.Input;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http.HttpRequest;
import java.util.List;

/** A connection to the egress proxy yields one request at most, which goes on naming the host that was judged. */
public final class ProxyRequestOracle {
    private ProxyRequestOracle() {}

    public static void check(Input input) {
        if (!input.header().contains("HTTP/")) {
            return;
        }
        EmbeddedChannel channel = new EmbeddedChannel(new OneRequestDecoder());
        try {
            channel.writeInbound(Unpooled.wrappedBuffer(input.bytes()));
            List<HttpRequest> requests = channel.inboundMessages().stream()
                    .filter(HttpRequest.class::isInstance)
                    .map(HttpRequest.class::cast)
                    .filter(request -> request.decoderResult().isSuccess())
                    .toList();
            Expect.that(requests.size() <= 1, "no request rides behind another", requests);
            for (HttpRequest request : requests) {
                Expect.unless(Refused.class, () -> {
                            Heads.check(request);
                            return Target.of(request);
                        })
                        .filter(target -> !target.isTunnel())
                        .ifPresent(target -> checkForwarded(Heads.forwarded(request, target), target));
            }
        } finally {
            channel.finishAndReleaseAll();
        }
    }

    private static void checkForwarded(HttpRequest sent, Target target) {
        List<String> hosts = sent.headers().getAll("Host");
        Expect.same(hosts.size(), 1, "the counts of Host headers");
        Expect.same(UrlReader.read("", "http://" + hosts.get(0)).readings(), List.of(target.place()), "the hosts");
        Expect.that(sent.uri().matches("/[!-~]*"), "the target is a path", sent.uri());
        Expect.that(!sent.headers().contains("Proxy-Authorization"), "the credential stays here");
        Expect.that(
                sent.headers().getAll("Content-Length").size()
                                + sent.headers().getAll("Transfer-Encoding").size()
                        <= 1,
                "the body has one length",
                sent);
    }
}
