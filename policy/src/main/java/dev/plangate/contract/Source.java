package dev.plangate.contract;

/** Where an entry of a contract comes from, strongest first. */
public enum Source {
    DECLARED,
    DEFAULT
}
