package dev.plangate.facts;

import java.math.BigDecimal;

/** An exact quantity, never negative. */
public record AmountFact(String argument, BigDecimal value) implements Fact {}
