package dev.plangate.facts;

import java.util.List;

/**
 * Whom a message goes to.
 *
 * @param addresses never empty; in lower case, without display names, and all must pass
 */
public record RecipientFact(String argument, List<String> addresses) implements Fact {}
