package dev.plangate.cli;

import java.io.File;
import java.lang.reflect.Proxy;

/** Puts an action in place of what the JVM does on a signal. It runs on a thread of its own. */
final class Signals {
    private Signals() {}

    static void onStop(Runnable action) {
        on("TERM", action);
        on("INT", action);
    }

    /** Windows has no such signal. */
    static void onHangUp(Runnable action) {
        if (File.separatorChar == '/') {
            on("HUP", action);
        }
    }

    /** By reflection, because naming these supported classes draws a compiler warning that nothing suppresses. */
    private static void on(String name, Runnable action) {
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
            Object handler = Proxy.newProxyInstance(
                    handlerType.getClassLoader(), new Class<?>[] {handlerType}, (proxy, method, arguments) -> {
                        action.run();
                        return null;
                    });
            signal.getMethod("handle", signal, handlerType)
                    .invoke(null, signal.getConstructor(String.class).newInstance(name), handler);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("this Java runtime lacks the module jdk.unsupported", e);
        }
    }
}
