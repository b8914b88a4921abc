/**
 * Reads the configuration file into immutable settings. Start at {@link ConfigurationReader}, which builds a
 * {@link Configuration}; each settings record reads its own section. {@link Section} lists the keys, and
 * {@link ConfigurationFile} expands references and notes the files that no agent may touch.
 * {@link ConfigurationSource} and {@link FixedSettings} serve reloads, and {@link FoundServers} adds what discovery
 * has attached.
 */
@NullMarked
package dev.plangate.config;

import org.jspecify.annotations.NullMarked;
