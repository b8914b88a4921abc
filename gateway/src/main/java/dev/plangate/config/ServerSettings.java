package dev.plangate.config;

import dev.plangate.contract.DeclaredContracts;
import dev.plangate.facts.PathContext;
import java.time.Duration;

/**
 * One MCP server behind the gateway.
 *
 * @param paths its {@code root} and {@code local} keys: how its path arguments are resolved
 * @param timeout the longest wait for one call's result
 * @param shared whether all sessions use one process or upstream session
 * @param idle how long an unused process or upstream session is kept
 */
public record ServerSettings(
        String name,
        Transport transport,
        PathContext paths,
        AttachMode attach,
        Duration timeout,
        boolean shared,
        Duration idle,
        DeclaredContracts contracts) {}
