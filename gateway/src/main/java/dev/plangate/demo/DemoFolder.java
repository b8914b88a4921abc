package dev.plangate.demo;

import dev.plangate.config.PrivateFiles;
import dev.plangate.config.Yaml;
import dev.plangate.document.BadInputException;
import dev.plangate.document.Resources;
import dev.plangate.identity.Keys;
import dev.plangate.io.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The temporary folder, with all that an operator would write by hand. Closing removes it. */
record DemoFolder(Path path, String agentKey, String personKey) implements AutoCloseable {
    /** As the configuration names them. */
    static final String AGENT = "builder";

    static final String SERVER = "demo";
    private static final String PERSON = "lead";

    static DemoFolder create(Path parent) {
        DemoFolder folder;
        try {
            Path path = Files.createTempDirectory(parent.toRealPath(), "plangate-demo-");
            folder = new DemoFolder(path, Keys.generate(), Keys.generate());
        } catch (IOException e) {
            throw BadInputException.cannot("create a temporary folder in", parent, e);
        }
        try {
            folder.fill();
            return folder;
        } catch (IOException e) {
            folder.close();
            throw BadInputException.cannot("write in", folder.path(), e);
        }
    }

    Path configuration() {
        return path.resolve("plangate.yaml");
    }

    /** What the agent proposes in the story. */
    Path plan() {
        return path.resolve("plan.yaml");
    }

    /** What is left waiting for a visitor. */
    Path nextPlan() {
        return path.resolve("next-plan.yaml");
    }

    /** All that the server's tools can touch. */
    Path project() {
        return path.resolve("project");
    }

    ServerLog serverLog() {
        return new ServerLog(path.resolve("server.log"));
    }

    @Override
    public void close() {
        try {
            Disk.deleteTree(path);
        } catch (IOException e) {
            if (Files.exists(path)) {
                throw BadInputException.cannot("remove", path, e);
            }
        }
    }

    @Override
    public String toString() {
        return path.toString();
    }

    private void fill() throws IOException {
        List<String> command = DemoServer.command(project(), serverLog()).stream()
                .map(Yaml::spell)
                .toList();
        String program = Yaml.quote(command.get(0));
        String arguments = Yaml.list(command.subList(1, command.size()));
        Files.writeString(configuration(), resource("plangate.yaml").formatted(program, arguments));
        Files.writeString(plan(), resource("plan.yaml"));
        Files.writeString(nextPlan(), resource("next-plan.yaml"));
        PrivateFiles.create(path.resolve(AGENT + ".key"), agentKey + "\n");
        PrivateFiles.create(path.resolve(PERSON + ".key"), personKey + "\n");
        Files.createDirectory(project());
        Files.writeString(project().resolve("CHANGELOG.md"), "2.0: search is twice as fast.\n");
        Files.writeString(project().resolve(Story.DOCUMENT), Story.PLANTED + "\n");
        Files.writeString(project().resolve(".env"), "DEPLOY_TOKEN=not-a-real-secret\n");
    }

    private static String resource(String name) {
        return Resources.text(DemoFolder.class, name);
    }
}
