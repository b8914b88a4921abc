/**
 * {@code plangate task}: from a goal to a report, with one card between. {@link Tasks} starts, shows and cancels them,
 * and {@link TaskRun} is one task's whole path.
 */
@NullMarked
package dev.plangate.task;

import org.jspecify.annotations.NullMarked;
