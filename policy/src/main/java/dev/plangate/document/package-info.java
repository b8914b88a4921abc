/**
 * The JSON, YAML and text that every other package handles. A file that a person wrote is a {@code Document}, read
 * through {@code Field}s so that each error names its place. {@code Json} is the one mapper, and all outside text
 * passes {@code SafeText} before it is shown.
 */
@NullMarked
package dev.plangate.document;

import org.jspecify.annotations.NullMarked;
