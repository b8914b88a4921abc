/**
 * What a model may be asked about unvetted servers; {@code Advisers} has the three roles. Each input type holds all
 * that its role may know.
 */
@NullMarked
package dev.plangate.advice;

import org.jspecify.annotations.NullMarked;
