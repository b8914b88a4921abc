package dev.plangate.config;

/** How a server's tools come to be pinned. */
public enum AttachMode {
    /** A person approves each tool. */
    REVIEW,
    /** What is first seen is pinned. */
    FIRST_USE
}
