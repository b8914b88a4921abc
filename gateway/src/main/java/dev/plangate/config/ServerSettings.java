package dev.plangate.config;

import com.google.re2j.Pattern;
import dev.plangate.contract.DeclaredContracts;
import dev.plangate.document.Field;
import dev.plangate.facts.PathContext;
import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One MCP server behind the gateway. Two readings of an unchanged entry are equal.
 *
 * @param methods the requests and notifications that have no rule, and are let through by name
 * @param paths its {@code root} and {@code local} keys: how its path arguments are resolved
 * @param timeout the longest wait for one call's result
 * @param shared whether all sessions use one process or upstream session
 * @param idle how long an unused process or upstream session is kept
 * @param declaresLocal whether {@code local} is written, and not left at its default
 * @param declaresRoles whether any contract gives any argument a role
 */
public record ServerSettings(
        String name,
        Transport transport,
        ServerProtocol protocol,
        Set<String> methods,
        PathContext paths,
        AttachMode attach,
        Duration timeout,
        boolean shared,
        Duration idle,
        DeclaredContracts contracts,
        boolean declaresLocal,
        boolean declaresRoles) {

    /** With a trailing underscore, {@code a___b} could be tool {@code b} of {@code a_} or {@code _b} of {@code a}. */
    private static final Pattern NAME = Pattern.compile("(_?[A-Za-z0-9-])+");

    public @Nullable AuthSettings auth() {
        return transport instanceof Transport.Http http ? http.auth() : null;
    }

    public static boolean isName(String text) {
        return NAME.matches(text);
    }

    /** Gives the name back, or throws the place's error when a server cannot have it. */
    public static String checkName(String name, Field place) {
        if (!isName(name)) {
            throw place.error("a server's name has letters, digits, - and _, without __ and not ending in _,"
                    + " because tools are named SERVER__TOOL");
        }
        return name;
    }
}
