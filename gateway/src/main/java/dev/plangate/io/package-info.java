/** The threads and the memory that all calls share, each with its bound. */
@NullMarked
package dev.plangate.io;

import org.jspecify.annotations.NullMarked;
