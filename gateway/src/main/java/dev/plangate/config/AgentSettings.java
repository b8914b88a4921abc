package dev.plangate.config;

import dev.plangate.decision.Agent;

/** {@code sharedRuns}: the {@code Plangate-Run} header is ignored, so all this agent's calls form one run. */
public record AgentSettings(Agent agent, KeyDigest key, boolean sharedRuns) {}
