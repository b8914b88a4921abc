package dev.plangate.proposal;

import dev.plangate.card.Sentence;
import dev.plangate.document.Json;
import dev.plangate.facts.Facts;
import dev.plangate.facts.PathContext;
import dev.plangate.facts.PathFact;
import dev.plangate.facts.PathReader;
import dev.plangate.facts.PathReading;
import dev.plangate.facts.UnreadableException;
import dev.plangate.grant.Allowance;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Where the paths that a constraint allows meet those that the policy does. Blocks on the disk for a local server. */
final class Folders {
    private final Ground ground;
    private final PathContext context;

    Folders(Ground ground) {
        this.ground = ground;
        this.context = ground.pinned().paths();
    }

    static boolean isRoot(String folder) {
        return folder.equals("/");
    }

    /** Absolute and normalised, as the card shows them. */
    List<String> normalized(List<String> folders) throws Impossible {
        List<String> readable = new ArrayList<>();
        Sentence problem = Sentence.EMPTY;
        for (String folder : folders) {
            try {
                readable.add(PathReader.normalize(folder, context));
            } catch (UnreadableException e) {
                problem = Sentence.EMPTY
                        .value(folder)
                        .words(" is no folder on this server: ")
                        .value(e.getMessage())
                        .words(".");
            }
        }
        if (readable.isEmpty()) {
            throw new Impossible(problem);
        }
        return readable.stream().distinct().toList();
    }

    /** The folders that lie in one of each list. */
    List<String> common(List<String> some, List<String> others) {
        Set<String> common = new LinkedHashSet<>();
        for (String one : some) {
            if (others.stream().anyMatch(other -> liesIn(one, other))) {
                common.add(one);
            } else {
                others.stream().filter(other -> liesIn(other, one)).forEach(common::add);
            }
        }
        List<String> distinct = new ArrayList<>();
        common.stream()
                .filter(folder -> distinct.stream().noneMatch(kept -> liesIn(folder, kept)))
                .forEachOrdered(distinct::add);
        return distinct;
    }

    /** What must be added to the constraint for it to allow no more than the policy does; empty if nothing. */
    ObjectNode narrow(JsonNode constraint, boolean write) throws Impossible {
        boolean namesFolders = constraint.has("under");
        List<String> asked = namesFolders ? normalized(Constraints.texts(constraint, "under")) : implied(constraint);
        Allowance grant = ground.grant();
        List<String> granted = grant == null ? List.of("/**") : grant.paths(write);
        List<String> meeting = granted.stream()
                .filter(glob -> asked.stream().flatMap(this::spellings).anyMatch(folder -> mayMeet(glob, folder)))
                .toList();
        if (meeting.isEmpty()) {
            throw new Impossible(Refusals.notGranted(
                    write ? "change files" : "read files", Sentence.of(" in ").values(asked), granted));
        }
        List<String> whole =
                meeting.stream().flatMap(glob -> wholeFolder(glob).stream()).toList();
        boolean onlyFolders = whole.size() == meeting.size()
                || asked.stream().allMatch(one -> whole.stream().anyMatch(other -> liesIn(one, other)));
        List<String> left = withoutClosed(onlyFolders ? common(asked, whole) : asked);
        ObjectNode narrower = Json.object();
        if (!left.equals(asked)) {
            narrower.set("under", Json.array(left));
        }
        return onlyFolders ? narrower : narrower.set("glob", Json.array(meeting));
    }

    /** Whether {@code added} takes nothing from the constraint, and only names the folders that its relative globs lie in. */
    boolean onlySaysWhere(JsonNode added, JsonNode constraint) {
        List<String> globs = Constraints.texts(constraint, "glob");
        List<String> folders = Constraints.texts(added, "under");
        return !globs.isEmpty()
                && Set.of("under", "optional").containsAll(added.propertyNames())
                && globs.stream()
                        .allMatch(glob -> startOfRelative(glob)
                                .filter(start -> folders.stream().anyMatch(folder -> liesIn(start, folder)))
                                .isPresent());
    }

    /** Empty if the glob could match an absolute path, as one that begins with a star can. */
    private Optional<String> startOfRelative(String glob) {
        String root = context.root();
        String prefix = Affixes.ofGlob(glob).prefix();
        boolean crossesSlashes = glob.contains("/") || glob.contains("**");
        if (root == null || prefix.startsWith("/") || (prefix.isEmpty() && crossesSlashes)) {
            return Optional.empty();
        }
        try {
            return Optional.of(PathReader.normalize("./" + prefix.substring(0, prefix.lastIndexOf('/') + 1), context));
        } catch (UnreadableException e) {
            return Optional.empty();
        }
    }

    private static List<String> implied(JsonNode constraint) {
        List<String> folders =
                Affixes.of(constraint).stream().map(Affixes::folder).distinct().toList();
        return folders.isEmpty() || folders.stream().anyMatch(folder -> folder.contains("*")) ? List.of("/") : folders;
    }

    private List<String> withoutClosed(List<String> folders) throws Impossible {
        List<String> open = folders.stream()
                .filter(folder -> !spellings(folder).allMatch(this::isClosed))
                .toList();
        if (open.isEmpty()) {
            throw new Impossible(Refusals.closed(folders));
        }
        return open;
    }

    private boolean isClosed(String folder) {
        try {
            List<PathReading> readings = PathReader.read(folder, context);
            PathFact fact = new PathFact("", false, readings);
            Facts facts = Facts.ofPlaces(List.of(fact), List.of());
            return readings.stream().anyMatch(ground.denials()::coverAllOf) || ground.isProtected(facts);
        } catch (UnreadableException e) {
            return false;
        }
    }

    private boolean liesIn(String inner, String outer) {
        return PathReader.isUnder(inner, outer)
                || (context.local()
                        && spellings(inner)
                                .anyMatch(
                                        path -> spellings(outer).anyMatch(folder -> PathReader.isUnder(path, folder))));
    }

    private Stream<String> spellings(String folder) {
        return ground.spellings(folder).stream();
    }

    private static Optional<String> wholeFolder(String glob) {
        if (glob.equals("**") || glob.equals("/**")) {
            return Optional.of("/");
        }
        return Optional.of(glob)
                .filter(text -> text.endsWith("/**"))
                .map(text -> text.substring(0, text.length() - "/**".length()))
                .filter(Affixes::isLiteral);
    }

    /** Whether the glob matches the folder, or anything that it could hold. */
    private static boolean mayMeet(String glob, String folder) {
        String[] wanted = glob.split("/", -1);
        String[] names = isRoot(folder) ? new String[] {""} : folder.split("/", -1);
        for (int i = 0; i < names.length; i++) {
            if (i < wanted.length && wanted[i].contains("**")) {
                return names[i].startsWith(Affixes.ofGlob(wanted[i]).prefix());
            }
            if (i == wanted.length || !Affixes.compile(wanted[i]).matches(names[i])) {
                return false;
            }
        }
        return true;
    }
}
