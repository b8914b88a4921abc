/** A real gateway, server, host and person in a temporary folder, and the story of a few calls between them. */
@NullMarked
package dev.plangate.demo;

import org.jspecify.annotations.NullMarked;
