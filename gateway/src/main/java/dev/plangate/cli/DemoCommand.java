package dev.plangate.cli;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import dev.plangate.demo.Demo;
import dev.plangate.demo.DemoFailure;
import dev.plangate.demo.Page;
import dev.plangate.demo.Scene;
import dev.plangate.document.Json;
import dev.plangate.host.HostEntry;
import dev.plangate.io.Threads;
import java.nio.file.Path;
import java.time.Clock;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Option;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

@Command(
        name = "demo",
        description = "Watch a real gateway take one task from its card to its audit log. Needs no set-up.")
final class DemoCommand implements Callable<Integer> {
    private static final String LOG_VARIABLE = "PLANGATE_LOG";

    private final Invocation invocation;
    private final ArrayNode scenes = Json.array();

    @Option(
            names = "--keep",
            description = "Then stay up with a card waiting, for your own browser and host, until Ctrl-C.")
    private boolean keep;

    DemoCommand(Invocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public Integer call() throws InterruptedException {
        StopSignal signal = new StopSignal();
        Signals.onHangUp(signal::raise);
        FutureTask<Boolean> stop = inBackground(signal);
        quietenLog();
        Path temporary = Path.of(System.getProperty("java.io.tmpdir"));
        try (Demo demo = Demo.start(temporary, invocation.environment(), Clock.systemUTC())) {
            demo.play(audience(), stop::isDone);
            if (keep) {
                invite(demo);
                signal.await();
            } else {
                conclude();
            }
            return ExitCode.FINE;
        } catch (DemoFailure e) {
            // Ctrl-C also ends the server, which is no fault of the gateway's.
            return fail(stop.isDone() ? "the demo was stopped before its end." : explain(e));
        }
    }

    private static FutureTask<Boolean> inBackground(StopSignal signal) {
        FutureTask<Boolean> stop = new FutureTask<>(() -> {
            signal.await();
            return true;
        });
        Threads.daemon("stop-signal", stop).start();
        return stop;
    }

    private void quietenLog() {
        if (!invocation.environment().containsKey(LOG_VARIABLE)
                && LoggerFactory.getILoggerFactory() instanceof LoggerContext log) {
            log.getLogger(Logger.ROOT_LOGGER_NAME).setLevel(Level.OFF);
            log.getLogger("dev.plangate").setLevel(Level.ERROR);
        }
    }

    private Consumer<Scene> audience() {
        if (invocation.wantsJson()) {
            return scene -> scenes.add(scene.toJson());
        }
        // Ansi.AUTO looks for a terminal, and heeds NO_COLOR.
        boolean coloured =
                Ansi.AUTO.enabled() && !"dumb".equals(invocation.environment().get("TERM"));
        Page page = new Page(invocation.out(), coloured);
        return scene -> scene.print(page);
    }

    private void conclude() {
        if (invocation.wantsJson()) {
            invocation.printJson(report(true));
            return;
        }
        invocation.out().print("""

                All went as it should. Next:
                   plangate demo --keep   answer a card yourself, and try your own host
                   plangate init          put a gateway in front of your own server
                """);
        invocation.out().flush();
    }

    private void invite(Demo demo) throws DemoFailure {
        String card = demo.leaveCard();
        ObjectNode host =
                HostEntry.holdingKey(demo.serverName(), demo.endpoint().toString(), demo.agentKey());
        if (invocation.wantsJson()) {
            invocation.printJson(report(true)
                    .put("console", demo.consoleLink())
                    .put("card", card)
                    .put("person_key", demo.personKey())
                    .put("folder", demo.folder().toString())
                    .setAll(host));
            return;
        }
        invocation.out().print("""

                All went as it should. The gateway stays up, and a card is waiting for you.
                   Card      %s
                   Console   %s
                   Log in    %s
                   Folder    %s

                Give your MCP host this entry:
                %s
                Then try:
                   Approve the card, and ask your agent to save a haiku as haiku.txt on this server.
                   Ask it for something that the card does not say, and answer the card that it proposes.
                   Ask it to read .env, and see what it is told.
                   Follow the decisions:
                      plangate audit tail --follow -c %s

                Ctrl-C stops the gateway and removes the folder.
                """.formatted(
                        card,
                        demo.consoleLink(),
                        demo.personKey(),
                        demo.folder(),
                        HostEntry.pretty(host).indent(3),
                        NextSteps.shellWord(demo.configurationFile())));
        invocation.out().flush();
    }

    private static String explain(DemoFailure failure) {
        return "the demo failed: " + failure.getMessage() + " (" + LOG_VARIABLE + "=INFO shows the gateway's log)";
    }

    private int fail(String why) {
        if (invocation.wantsJson()) {
            invocation.printJson(report(false).put("problem", why));
        }
        invocation.warn(why);
        return ExitCode.REFUSED;
    }

    private ObjectNode report(boolean ok) {
        return Json.object().put("ok", ok).set("scenes", scenes);
    }
}
