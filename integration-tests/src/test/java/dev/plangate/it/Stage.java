package dev.plangate.it;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.function.Executable;

/**
 * Starts what a test needs in a temporary folder, and stops it in reverse order: after the test if a test started it,
 * otherwise after the class. Register it in a static field.
 */
public final class Stage implements BeforeAllCallback, BeforeEachCallback, AfterEachCallback, AfterAllCallback {
    private final List<AutoCloseable> owned = new ArrayList<>();
    private int ownedByClass;
    private Path root;

    /** Starts a gateway. See {@link Gateway#configure} for what the settings may leave out. */
    public Gateway gateway(String settings) {
        return unstartedGateway().configure(settings).start();
    }

    public Gateway unstartedGateway() {
        return own(new Gateway(folder("gateway"), folder("scratch")));
    }

    /** Each tool is a name, or a whole definition in {@link Literals}' JSON. */
    public RecordingServer stdioServer(String... tools) {
        return own(RecordingServer.stdio(folder("server"), tools));
    }

    public RecordingServer httpServer(String... tools) {
        return own(RecordingServer.http(folder("server"), tools));
    }

    public RecordingServer scriptedServer(Dialect dialect, String script, String... tools) {
        return own(RecordingServer.scripted(folder("server"), dialect, script, tools));
    }

    public Program program(String... command) {
        return own(new Program(root, root, Map.of(), List.of(command)));
    }

    public Path folder(String prefix) {
        return Disk.newFolder(root, prefix);
    }

    public <T extends AutoCloseable> T own(T resource) {
        owned.add(resource);
        return resource;
    }

    /** For use outside JUnit, with {@link #end}. */
    public void begin() {
        root = Disk.newFolder(Path.of(System.getProperty("java.io.tmpdir")), "plangate-it");
        own(() -> Disk.delete(root));
    }

    public void end() {
        closeDownTo(0);
    }

    @Override
    public void beforeAll(ExtensionContext context) {
        begin();
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        ownedByClass = owned.size();
        ownedOf(RecordingServer.class).forEach(RecordingServer::beginTest);
    }

    @Override
    public void afterEach(ExtensionContext context) {
        List<Executable> checks = new ArrayList<>();
        for (Gateway gateway : ownedOf(Gateway.class)) {
            context.getExecutionException()
                    .ifPresent(failure -> failure.addSuppressed(new GatewayLog(gateway.uncheckedLog())));
            checks.add(gateway::checkLog);
        }
        checks.add(() -> closeDownTo(ownedByClass));
        Assertions.assertAll(checks);
    }

    @Override
    public void afterAll(ExtensionContext context) {
        end();
    }

    private <T> List<T> ownedOf(Class<T> type) {
        return owned.stream().filter(type::isInstance).map(type::cast).toList();
    }

    private void closeDownTo(int size) {
        List<Executable> closings = new ArrayList<>();
        while (owned.size() > size) {
            closings.add(owned.remove(owned.size() - 1)::close);
        }
        Assertions.assertAll(closings);
    }

    /** Carries the log into a failed test's report. */
    private static final class GatewayLog extends Exception {
        GatewayLog(String log) {
            super("\n" + log, null, false, false);
        }
    }
}
