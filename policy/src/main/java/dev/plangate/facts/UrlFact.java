package dev.plangate.facts;

import java.util.List;

/**
 * A URL.
 *
 * @param normalized for comparing with another URL; it keeps user info and query, so it must not be shown or stored
 * @param readings never empty; the URL Standard's comes first, and all must pass
 */
public record UrlFact(String argument, String normalized, List<UrlReading> readings) implements Fact {}
