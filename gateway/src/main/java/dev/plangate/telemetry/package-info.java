/**
 * Metrics, traces and the log's format. Like the log, they belong to the process and not to one of its parts.
 * {@code Observation} follows one request, every part publishes its numbers to {@code Metrics}, and {@code Telemetry}
 * applies the settings.
 */
@NullMarked
package dev.plangate.telemetry;

import org.jspecify.annotations.NullMarked;
