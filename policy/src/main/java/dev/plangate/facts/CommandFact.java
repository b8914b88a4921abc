package dev.plangate.facts;

import java.util.List;

/**
 * A command, given as shell text or as a list of words.
 *
 * @param text as sent; a list is joined, with quotes where a word needs them
 * @param words with quoting removed
 * @param plain one command whose words are only text: no chain, substitution, redirection or variable prefix. No
 *     pattern may match a command that is not plain.
 */
public record CommandFact(String argument, String text, List<String> words, boolean plain) implements Fact {}
