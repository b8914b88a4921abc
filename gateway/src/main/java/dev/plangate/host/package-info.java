/** Moving a host behind the gateway: reading its configuration, and writing a first one for the gateway. */
@NullMarked
package dev.plangate.host;

import org.jspecify.annotations.NullMarked;
