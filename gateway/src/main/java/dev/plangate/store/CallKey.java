package dev.plangate.store;

/** Equal for the same call, and reveals nothing of it: a keyed digest of agent, run, server, tool and arguments. */
public record CallKey(String digest) {}
