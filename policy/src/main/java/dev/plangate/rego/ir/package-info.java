/**
 * Runs the plans that {@code opa build -t plan} writes: they are read into a few instructions, compiled to JVM bytecode
 * and evaluated in process.
 */
@NullMarked
package dev.plangate.rego.ir;

import org.jspecify.annotations.NullMarked;
