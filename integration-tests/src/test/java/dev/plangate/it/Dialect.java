package dev.plangate.it;

import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.Arguments;

/** The ways in which a server may speak. */
enum Dialect {
    SESSIONS_STDIO,
    SESSIONS_HTTP,
    STATELESS_STDIO,
    STATELESS_HTTP,
    SSE_HTTP;

    /** As a server's {@code protocol} key has it. */
    String protocol() {
        return name().substring(0, name().indexOf('_')).toLowerCase(Locale.ROOT);
    }

    boolean isHttp() {
        return name().endsWith("HTTP");
    }

    boolean isStateless() {
        return name().startsWith("STATELESS");
    }

    /** The name of its server in a {@link Fleet}. */
    String server() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** A tool or a prompt of that server, as /mcp names it. */
    String named(String name) {
        return server() + "__" + name;
    }

    /** Each era of host with each dialect. */
    static Stream<Arguments> pairings() {
        return Stream.of(Era.values()).flatMap(era -> Stream.of(values()).map(dialect -> arguments(era, dialect)));
    }
}
