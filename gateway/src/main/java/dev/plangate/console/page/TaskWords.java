package dev.plangate.console.page;

import dev.plangate.task.TaskStatus;

/** Tasks in words. */
final class TaskWords {
    private TaskWords() {}

    static Look of(TaskStatus status) {
        return switch (status) {
            case PLANNING -> new Look("Planning", "info", "bulb");
            case SEARCHING -> new Look("Searching", "info", "search");
            case WAITING -> new Look("Waiting for a person", "caution", "clock");
            case RUNNING -> new Look("Running", "info", "run");
            case DONE -> new Look("Done", "good", "check");
            case INCOMPLETE -> new Look("Incomplete", "caution", "warning");
            case INFEASIBLE -> new Look("Impossible", "grave", "ban");
            case DENIED -> new Look("Denied", "grave", "cross");
            case EXPIRED -> new Look("Expired", "neutral", "clock");
            case CANCELLED -> new Look("Cancelled", "neutral", "lock");
            case FAILED -> new Look("Failed", "grave", "warning");
        };
    }
}
