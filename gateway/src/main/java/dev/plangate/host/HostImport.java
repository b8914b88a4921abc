package dev.plangate.host;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.plangate.config.ServerSettings;
import dev.plangate.document.BadInputException;
import dev.plangate.document.Field;
import dev.plangate.document.InvalidFieldException;
import dev.plangate.document.SafeText;
import java.io.File;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A host's servers as a gateway's configuration, with an account of all that changed or stayed behind. */
public final class HostImport {
    private static final int LONGEST_NAME = 48;
    private static final int MAX_SERVERS = 1_000;
    private static final int PORT_STEP = 10;

    private static final Pattern MARKS = Pattern.compile("\\pM");
    private static final Pattern NOT_IN_NAME = Pattern.compile("[^A-Za-z0-9]+");
    private static final Pattern LOCAL_PORT =
            Pattern.compile("(?:localhost|127\\.0\\.0\\.1|0\\.0\\.0\\.0|\\[::1\\]):([0-9]{1,5})");

    /** Something to say about an entry, under its name in the host's file. */
    public record Remark(String entry, String text) {}

    private final HostFile file;
    private final Path configurationFolder;
    private final HostVariables syntax;
    private final HostVariables.Place place;
    private final List<HostFile.Entry> imported = new ArrayList<>();
    private final List<StarterServer> servers = new ArrayList<>();
    private final Set<String> takenNames = new HashSet<>();
    private final Set<Integer> takenPorts = new HashSet<>();
    private final Map<String, String> secrets = new LinkedHashMap<>();
    private final Set<String> variables = new TreeSet<>();
    private final List<Remark> notes = new ArrayList<>();
    private final List<Remark> leftOut = new ArrayList<>();

    /**
     * Writes nothing. Throws {@link BadInputException} if the file yields no server.
     *
     * @param workspace null to tell it from the file's place
     */
    public HostImport(HostFile file, Path configurationFolder, Path home, @Nullable Path workspace) {
        this.file = file;
        this.configurationFolder = configurationFolder;
        this.syntax = new HostVariables(file);
        Path project = workspace == null ? file.project(home) : workspace;
        this.place = new HostVariables.Place(
                (project == null ? home.getFileSystem().getPath("") : project)
                        .toAbsolutePath()
                        .normalize(),
                home,
                project == null);
        List<HostFile.Entry> entries = file.entries();
        if (entries.size() > MAX_SERVERS) {
            throw new BadInputException(file.path(), "it has more servers than the limit of " + MAX_SERVERS);
        }
        Set<String> givenNames =
                entries.stream().map(entry -> folded(entry.name())).collect(Collectors.toSet());
        entries.forEach(entry -> add(entry, givenNames));
        if (servers.isEmpty()) {
            throw new BadInputException(file.path(), whyNothing());
        }
        Rehearsal.fault(configuration(), secrets, variables, configurationFolder, home)
                .ifPresent(fault -> {
                    throw new BadInputException(file.path(), "the gateway could not read all its servers: " + fault);
                });
    }

    /** On the usual ports, unless one of the host's own servers is there. */
    public StarterConfiguration configuration() {
        int port = StarterConfiguration.DEFAULT_PORT;
        while (IntStream.range(port, port + StarterConfiguration.LISTENERS).anyMatch(takenPorts::contains)) {
            port += PORT_STEP;
        }
        return new StarterConfiguration(List.copyOf(servers), port);
    }

    /** The text of each file, by its path from the configuration's folder. */
    public Map<String, String> secrets() {
        return secrets;
    }

    /** Those that the gateway cannot start without. */
    public Set<String> variables() {
        return variables;
    }

    public List<Remark> notes() {
        return notes;
    }

    public List<Remark> leftOut() {
        return leftOut;
    }

    private void add(HostFile.Entry entry, Set<String> givenNames) {
        if (EntryReader.pointsAtGateway(entry)) {
            leftOut.add(new Remark(entry.name(), "it already points at plangate"));
            return;
        }
        for (Matcher port = LOCAL_PORT.matcher(entry.settings().toString()); port.find(); ) {
            takenPorts.add(Integer.valueOf(port.group(1)));
        }
        try {
            carryOver(entry, nameFor(entry, givenNames));
        } catch (InvalidFieldException e) {
            leftOut.add(new Remark(entry.name(), e.getMessage()));
        } catch (InvalidPathException e) {
            leftOut.add(new Remark(entry.name(), "it has a path that this system cannot use; set LC_ALL=C.UTF-8"));
        }
    }

    private void carryOver(HostFile.Entry entry, String name) {
        Field settings = Field.root(entry.settings());
        EntryValues values = new EntryValues(name, settings, syntax, placeOf(entry));
        EntryReader reader = new EntryReader(file.host(), values);
        if (entry.switchedOff() || reader.isSwitchedOff()) {
            throw settings.error("it is switched off");
        }
        if (imported.stream().anyMatch(other -> isSameServer(entry, other))) {
            return;
        }
        StarterServer server = reader.read(name, settings, configurationFolder);
        StarterConfiguration alone = new StarterConfiguration(List.of(server), StarterConfiguration.DEFAULT_PORT);
        Rehearsal.fault(alone, values.secrets(), values.variables(), configurationFolder, place.home())
                .ifPresent(fault -> {
                    throw settings.error("the gateway would refuse it: " + fault);
                });
        noteContext(entry, name, values);
        imported.add(entry);
        servers.add(server);
        takenNames.add(folded(name));
        secrets.putAll(values.secrets());
        variables.addAll(values.variables());
        values.notes().forEach(note -> notes.add(new Remark(entry.name(), note)));
    }

    private void noteContext(HostFile.Entry entry, String name, EntryValues values) {
        if (!name.equals(entry.name())) {
            values.note("it is now named " + name);
        }
        if (entry.repeated()) {
            values.note("it, or a key in it, is given twice, and the last one counts");
        }
        String project = entry.project();
        if (project != null) {
            values.note("it belonged to the project " + project + (isHere(project) ? "" : ", which is not here,")
                    + " and is now offered in every project; /mcp/" + name + " serves it alone");
        } else if (file.projectsThatSwitchOff(entry.name()) > 0) {
            values.note("it is now offered in the projects that switch it off, too");
        }
    }

    private HostVariables.Place placeOf(HostFile.Entry entry) {
        String project = entry.project();
        return project != null && isHere(project)
                ? new HostVariables.Place(place.files().path(project).normalize(), place.home(), false)
                : place;
    }

    /** Two projects' programs run in different folders, but a URL is the same from anywhere. */
    private static boolean isSameServer(HostFile.Entry one, HostFile.Entry other) {
        return one.name().equals(other.name())
                && one.settings().equals(other.settings())
                && !one.settings().has("command");
    }

    private boolean isHere(String project) {
        return place.files().isAbsoluteFolder(project);
    }

    /** A name that was valid stays with its entry. Names differ in more than case, since files are named after them. */
    private String nameFor(HostFile.Entry entry, Set<String> givenNames) {
        boolean valid = entry.name().length() <= LONGEST_NAME && ServerSettings.isName(entry.name());
        if (valid && !takenNames.contains(folded(entry.name()))) {
            return entry.name();
        }
        String project = entry.project();
        String stem = tidy(valid && project != null ? entry.name() + "-" + lastStep(project) : entry.name());
        String name = stem;
        for (int count = 2; takenNames.contains(folded(name)) || givenNames.contains(folded(name)); count++) {
            name = stem + "-" + count;
        }
        return name;
    }

    private static String tidy(String name) {
        String unaccented =
                MARKS.matcher(Normalizer.normalize(name, Normalizer.Form.NFKD)).replaceAll("");
        String words = NOT_IN_NAME.matcher(unaccented).replaceAll(" ").strip();
        String cut = words.substring(0, Math.min(words.length(), LONGEST_NAME)).strip();
        return cut.isEmpty() ? "server" : cut.replace(' ', '-');
    }

    private static String lastStep(String folder) {
        return new File(folder.replace('\\', '/')).getName();
    }

    private static String folded(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    private String whyNothing() {
        if (leftOut.isEmpty()) {
            return "it lists no servers under mcpServers, servers, mcp.servers or mcp_servers, so there is nothing to"
                    + " import; `plangate init` starts from nothing";
        }
        return leftOut.stream()
                .map(left -> SafeText.quote(left.entry()) + ": " + left.text())
                .collect(Collectors.joining("; ", "none of its servers can be imported (", ")"));
    }
}
