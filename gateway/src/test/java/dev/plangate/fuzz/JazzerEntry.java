package dev.plangate.fuzz;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import org.slf4j.LoggerFactory;

/** What Jazzer calls. Its one argument names the target. */
public final class JazzerEntry {
    private static Target target;

    private JazzerEntry() {}

    public static void fuzzerInitialize(String[] arguments) {
        silenceLog();
        target = Target.named(arguments[0]);
    }

    /** A warning for each bad input would fill the disk. */
    static void silenceLog() {
        ((Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME)).setLevel(Level.OFF);
    }

    public static void fuzzerTestOneInput(byte[] bytes) throws Exception {
        target.check(bytes);
    }
}
