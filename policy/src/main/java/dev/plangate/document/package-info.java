/** Reads and writes the JSON and YAML that every other package handles. */
@NullMarked
package dev.plangate.document;

import org.jspecify.annotations.NullMarked;
