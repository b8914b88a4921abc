package dev.plangate.config;

/** What a person may do on the console. */
public enum PersonRole {
    ADMIN,
    APPROVER,
    AUDITOR
}
