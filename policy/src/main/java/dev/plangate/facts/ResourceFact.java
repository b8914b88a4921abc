package dev.plangate.facts;

/** The name, number or URI of something that a server keeps. */
public record ResourceFact(String argument, String value) implements Fact {}
