/** Reads the configuration file into immutable settings. */
@NullMarked
package dev.plangate.config;

import org.jspecify.annotations.NullMarked;
