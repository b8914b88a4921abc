package dev.plangate.gate;

import dev.plangate.store.Delivery;
import dev.plangate.upstream.Line;

/** A request whose decision is committed. It must be forwarded on its line, and its delivery settled. */
record Admitted(Errand errand, Line line, String decisionId, Delivery delivery) {}
