/**
 * Bundles of own rules. Start at {@code Policies}, which makes the policy for a configuration. {@code BundleSource} has
 * the newest good {@code Bundle}, and {@code BundleBuilder} makes one.
 */
@NullMarked
package dev.plangate.bundle;

import org.jspecify.annotations.NullMarked;
