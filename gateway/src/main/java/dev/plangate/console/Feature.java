package dev.plangate.console;

/** One job of the console, with its pages, forms, API routes and place in the navigation. */
public abstract class Feature {
    Feature() {}

    /** Called once, before the first request is routed. */
    abstract void mount(Mounts on);
}
