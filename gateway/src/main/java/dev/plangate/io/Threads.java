package dev.plangate.io;

/** Threads of their own, for work that blocks for long. */
public final class Threads {
    private Threads() {}

    /** Not started. It does not keep the process alive. */
    public static Thread daemon(String name, Runnable work) {
        Thread thread = new Thread(work, name);
        thread.setDaemon(true);
        return thread;
    }
}
