/** What a call's arguments point at, in every reading that a server might take. */
@NullMarked
package dev.plangate.facts;

import org.jspecify.annotations.NullMarked;
