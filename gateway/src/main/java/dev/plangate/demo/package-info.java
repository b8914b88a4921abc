/**
 * A real gateway, server, host and person in a temporary folder, and the story of a few calls between them.
 * {@link Demo} starts them, and {@link Story} is the script.
 */
@NullMarked
package dev.plangate.demo;

import org.jspecify.annotations.NullMarked;
