/**
 * What a call's arguments point at, in every reading that a server might take. Start at {@code Call}:
 * {@code FactExtractor} hands each argument to the reader for its role, such as {@code PathReader}, and the result is
 * its {@code Facts}.
 */
@NullMarked
package dev.plangate.facts;

import org.jspecify.annotations.NullMarked;
