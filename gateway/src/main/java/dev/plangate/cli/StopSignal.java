package dev.plangate.cli;

import java.io.File;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/**
 * Lets a command wait for SIGTERM, SIGHUP or Ctrl-C, clean up and return as usual. With a shutdown hook instead, a
 * stop that was asked for would exit with 143, which supervisors report as a failure.
 */
final class StopSignal {
    private final CountDownLatch asked = new CountDownLatch(1);

    /** By reflection, because naming these supported classes draws a compiler warning that nothing suppresses. */
    StopSignal() {
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
            Object handler = Proxy.newProxyInstance(
                    handlerType.getClassLoader(), new Class<?>[] {handlerType}, (proxy, method, arguments) -> {
                        asked.countDown();
                        return null;
                    });
            for (String name : File.separatorChar == '/' ? List.of("TERM", "INT", "HUP") : List.of("TERM", "INT")) {
                signal.getMethod("handle", signal, handlerType)
                        .invoke(null, signal.getConstructor(String.class).newInstance(name), handler);
            }
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("this Java runtime lacks the module jdk.unsupported", e);
        }
    }

    void await() throws InterruptedException {
        asked.await();
    }
}
