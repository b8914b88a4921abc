/**
 * Moves a host behind the gateway. {@link HostImport} turns a {@link HostFile}'s entries into a
 * {@link StarterConfiguration}, {@link StarterFiles} writes that with its keys, and {@link HostEntry} is what the host
 * gets in their place. {@link Secrecy} decides which values go into files of their own.
 */
@NullMarked
package dev.plangate.host;

import org.jspecify.annotations.NullMarked;
