package dev.plangate.identity;

import dev.plangate.config.KeyDigest;
import dev.plangate.decision.Agent;

/** An authenticated agent. With {@code sharedRuns}, its {@code Plangate-Run} header is ignored. */
public record Caller(Agent agent, KeyDigest key, boolean sharedRuns) {}
