/** HTTP/1.1 on Netty, as a listener and as a client. Reference-counted buffers never leave this package. */
@NullMarked
package dev.plangate.http;

import org.jspecify.annotations.NullMarked;
