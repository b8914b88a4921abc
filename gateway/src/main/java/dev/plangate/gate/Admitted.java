package dev.plangate.gate;

import dev.plangate.store.Delivery;
import dev.plangate.upstream.Line;

/** A call whose decision is committed. It must be forwarded on its line, and its delivery settled. */
record Admitted(Judgement judgement, Line line, String decisionId, Delivery delivery) {}
