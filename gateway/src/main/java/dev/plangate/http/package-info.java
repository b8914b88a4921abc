/**
 * HTTP/1.1 on Netty. An {@code HttpListener} gives its service each request as an {@code Exchange}. A client borrows
 * from a {@code ConnectionPool}, or makes {@code OneRequest}. Reference-counted buffers never leave this package.
 */
@NullMarked
package dev.plangate.http;

import org.jspecify.annotations.NullMarked;
