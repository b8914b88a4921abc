package dev.plangate.bench;

import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** An MCP endpoint to measure, and the proxy that serves it, if there is one. Its calls are numbered from 0. */
final class Target {
    static final String DIRECT = "direct";
    static final String NGINX = "nginx";
    static final String MCP_PROXY = "mcp-proxy";
    static final String PLANGATE = "plangate";

    private final String name;
    private final URI url;
    private final @Nullable Child proxy;
    private final AtomicInteger calls = new AtomicInteger();

    Target(String name, URI url, @Nullable Child proxy) {
        this.name = name;
        this.url = url;
        this.proxy = proxy;
    }

    String name() {
        return name;
    }

    URI url() {
        return url;
    }

    @Nullable
    Child proxy() {
        return proxy;
    }

    Duration cpu() {
        return proxy == null ? Duration.ZERO : proxy.cpu();
    }

    Duration compilerCpu() throws IOException {
        return proxy == null ? Duration.ZERO : proxy.compilerCpu();
    }

    int nextCall() {
        return calls.getAndIncrement();
    }

    int callsMade() {
        return calls.get();
    }
}
