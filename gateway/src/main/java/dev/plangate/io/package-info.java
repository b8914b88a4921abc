/**
 * The threads and the memory that all calls share, each with its bound: {@code EventLoops} for what is quick,
 * {@code Workers} for what is not, and the {@code BufferBudget} that each {@code Body} counts against.
 */
@NullMarked
package dev.plangate.io;

import org.jspecify.annotations.NullMarked;
