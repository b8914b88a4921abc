package dev.plangate.facts;

/** What one value with a role points at. */
public sealed interface Fact permits PathFact, UrlFact, RecipientFact, CommandFact, ResourceFact, AmountFact {
    /** The value's concrete name, such as {@code paths/1}. */
    String argument();
}
