package dev.plangate.app;

import dev.plangate.config.Configuration;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.function.Function;

/** The three listeners. */
record Ports(Bound mcp, Bound console, Bound ops) {
    static Ports open(Configuration configuration, Foundation foundation, Parts parts) {
        Function<String, Bound> open =
                name -> parts.add(Bound.open(name, configuration, foundation.loops(), foundation.tls()));
        return new Ports(open.apply("mcp"), open.apply("console"), open.apply("ops"));
    }

    List<InetSocketAddress> addresses() {
        return List.of(
                mcp.listener().address(),
                console.listener().address(),
                ops.listener().address());
    }
}
