package dev.plangate.facts;

import static dev.plangate.facts.DestructivePrograms.words;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds a known destructive form in a command: in any link of a chain, behind {@code sudo} and its like, in a
 * substitution, and in text that is handed to a shell or a database. Other quoted text is only text.
 */
public final class DestructiveCommands {
    private static final int MAX_DEPTH = 8;
    /** How many characters may be read again, for any command and for each of its own. */
    private static final long BASE_WORK = 1 << 16;

    private static final long WORK_PER_CHARACTER = 32;
    private static final String TOO_INVOLVED = "a command too involved to read";
    private static final Set<String> SEPARATORS = Set.of(";", "&", "|", "(", ")", "\n");
    private static final Set<String> KEYWORDS = words("if then else elif do while until ! { $");
    private static final Set<String> WRAPPERS = words("sudo doas su runuser env xargs nohup time timeout nice ionice"
            + " setsid stdbuf command builtin exec eval watch busybox chroot flock parallel ssh npx strace nsenter"
            + " sh bash zsh dash ksh fish ash cmd powershell pwsh python python3 node perl ruby");
    private static final Set<String> SHELLS = words("sh bash zsh dash ksh fish ash");
    /** What follows one of these words is another command. */
    private static final Set<String> HANDING_OVER = words("-exec -execdir -ok -okdir exec run");

    private static final Set<String> HOSTS = words("find kubectl oc docker podman nerdctl docker-compose uv poetry");
    private static final Set<String> TAKING_TEXT =
            words("echo printf grep rg cat ls man which type git sed awk head tail -v");
    private static final Set<String> DATABASES =
            words("psql mysql mariadb sqlite3 sqlcmd duckdb clickhouse-client cqlsh");
    private static final Set<String> REMOVING_CALLS = words("shutil.rmtree os.remove os.unlink os.rmdir os.removedirs"
            + " .rmSync .unlinkSync .rmdirSync fs.rm fs.unlink fs.rmdir .dropDatabase .deleteMany");
    private static final Set<String> SPAWNING_CALLS = words("system popen exec execSync run call check_output");

    private long workLeft;

    private DestructiveCommands(long length) {
        workLeft = BASE_WORK + WORK_PER_CHARACTER * length;
    }

    /** The name of the form, in the gateway's own words; null when the command has none. */
    public static @Nullable String formIn(CommandFact command) {
        return new DestructiveCommands(command.text().length())
                .inCommand(command.text(), command.words(), command.plain(), 0);
    }

    /** For a program and its arguments that a tool takes apart. */
    static @Nullable String formIn(List<CommandFact> parts) {
        List<String> words = new ArrayList<>();
        parts.forEach(part -> words.addAll(part.words()));
        return new DestructiveCommands(lengthOf(words)).inSimple(words, 0);
    }

    private @Nullable String inText(String text, int depth) {
        if (!affords(text.length() + 16, depth)) {
            return TOO_INVOLVED;
        }
        return inCommand(text, CommandReader.wordsOf(text, false), false, depth);
    }

    private @Nullable String inCommand(String text, List<String> words, boolean plain, int depth) {
        if (SqlStatements.isSqlThatRemoves(text)) {
            return "DROP, DELETE or TRUNCATE";
        }
        String form = plain ? inSimple(words, depth) : inChain(words, depth);
        // A quoted operator is one to ssh or eval, as above, and only a word to any other program.
        if (form == null && !plain && Texts.containsAny(text, "'\"\\")) {
            List<String> marked = CommandReader.wordsOf(text, true);
            form = marked.equals(words) ? null : inChain(marked, depth);
        }
        // A lone quote in a comment would hide the lines after it.
        if (form == null && !plain && text.indexOf('#') >= 0 && text.indexOf('\n') >= 0) {
            return firstIn(text.lines().toList(), depth);
        }
        return form;
    }

    private @Nullable String inChain(List<String> words, int depth) {
        List<String> simple = new ArrayList<>();
        boolean piped = false;
        String form = null;
        for (int i = 0; i <= words.size() && form == null; i++) {
            String word = i == words.size() ? ";" : words.get(i);
            String next = i + 1 < words.size() ? words.get(i + 1) : "";
            if (SEPARATORS.contains(word)) {
                form = word.equals("(") ? inCall(simple, next, depth) : null;
                form = form == null ? inSimple(simple, depth) : form;
                piped |= readsInput(simple);
                simple = new ArrayList<>();
            } else if (word.equals(">") || word.equals("<")) {
                form = word.equals(">") && isDisk(next) ? "a redirection onto a disk" : null;
                i += SEPARATORS.contains(next) || next.equals(word) || next.contains("$(") || next.contains("`")
                        ? 0
                        : 1;
            } else if (word.contains("$(") || word.contains("`")) {
                int start = word.contains("$(") ? word.indexOf("$(") + 2 : word.indexOf('`') + 1;
                String rest = String.join(" ", words.subList(i + 1, Math.min(words.size(), i + 8)));
                String inner = word.substring(start);
                boolean closed = word.contains("$(") || inner.contains("`");
                form = inText((closed ? inner : inner + " " + rest).replace('`', ';'), depth + 1);
                simple.add(word);
            } else {
                simple.add(word);
            }
        }
        return form == null && piped ? firstIn(scripts(words), depth) : form;
    }

    private @Nullable String inSimple(List<String> words, int depth) {
        boolean wrapped = false;
        for (int i = 0; i < words.size(); i++) {
            String word = words.get(i);
            String program = programOf(word);
            List<String> arguments = words.subList(i + 1, words.size());
            if (wrapped && isScript(word) && !isAssignment(word)) {
                String form = inText(word, depth + 1);
                if (form != null) {
                    return form;
                }
            } else if (WRAPPERS.contains(program)) {
                wrapped = true;
            } else if (!KEYWORDS.contains(word) && !isAssignment(word) && !isNumber(word)) {
                String form = ofProgram(program, arguments, depth);
                // A wrapper's options cannot be told from its program, so each word is tried until one surely is.
                boolean surely = TAKING_TEXT.contains(program)
                        && i > 0
                        && (word.equals("-v")
                                ? words.get(i - 1).equals("command")
                                : !words.get(i - 1).equals("-u"));
                if (form != null || !wrapped || surely) {
                    return form;
                }
            }
        }
        return null;
    }

    private @Nullable String ofProgram(String program, List<String> arguments, int depth) {
        if (!DATABASES.contains(program) && !HOSTS.contains(program) && !DestructivePrograms.knows(program)) {
            return null;
        }
        if (!affords(lengthOf(arguments), depth)) {
            return TOO_INVOLVED;
        }
        if (DATABASES.contains(program)) {
            boolean removes = arguments.stream()
                    .map(word -> word.startsWith("--") ? word.substring(word.indexOf('=') + 1) : word)
                    .map(word -> word.startsWith("-c") || word.startsWith("-e") ? word.substring(2) : word)
                    .anyMatch(SqlStatements::isSqlThatRemoves);
            return removes ? "DROP, DELETE or TRUNCATE" : null;
        }
        String form = DestructivePrograms.formOf(program, arguments);
        for (int i = 0; form == null && HOSTS.contains(program) && i < arguments.size(); i++) {
            if (HANDING_OVER.contains(arguments.get(i))) {
                List<String> inner = new ArrayList<>(List.of("exec"));
                inner.addAll(arguments.subList(i + 1, arguments.size()));
                form = affords(lengthOf(inner), depth) ? inSimple(inner, depth + 1) : TOO_INVOLVED;
            }
        }
        return form;
    }

    /** Program text, where the word before a bracket names a function. */
    private @Nullable String inCall(List<String> before, String argument, int depth) {
        String function = before.isEmpty() ? "" : before.get(before.size() - 1);
        for (String known : REMOVING_CALLS) {
            if (function.endsWith(known)) {
                return known.substring(known.indexOf('.') + 1) + "()";
            }
        }
        boolean spawns = SPAWNING_CALLS.contains(function.substring(function.lastIndexOf('.') + 1));
        return spawns ? inText(argument.replace('[', ' ').replace(',', ' '), depth + 1) : null;
    }

    private @Nullable String firstIn(List<String> texts, int depth) {
        for (String text : texts) {
            String form = inText(text, depth + 1);
            if (form != null) {
                return form;
            }
        }
        return null;
    }

    private boolean affords(long characters, int depth) {
        workLeft -= characters;
        return depth <= MAX_DEPTH && workLeft >= 0;
    }

    private static long lengthOf(List<String> words) {
        return words.stream().mapToLong(word -> word.length() + 1).sum();
    }

    /** A shell or a database client that is given no command may take one from a pipe. */
    private static boolean readsInput(List<String> simple) {
        return !simple.contains("-c")
                && simple.stream()
                        .limit(2)
                        .map(DestructiveCommands::programOf)
                        .anyMatch(program -> SHELLS.contains(program) || DATABASES.contains(program));
    }

    private static List<String> scripts(List<String> words) {
        return words.stream().filter(DestructiveCommands::isScript).toList();
    }

    /** Program text needs no space, as in {@code fs.rmSync(a)}. */
    private static boolean isScript(String word) {
        return word.length() > 1 && Texts.containsAny(word, " \t\n(;");
    }

    private static String programOf(String word) {
        String name = word.substring(Math.max(word.lastIndexOf('/'), word.lastIndexOf('\\')) + 1)
                .toLowerCase(Locale.ROOT);
        return name.endsWith(".exe") ? name.substring(0, name.length() - 4) : name;
    }

    private static boolean isAssignment(String word) {
        int equals = word.indexOf('=');
        return equals > 0 && word.substring(0, equals).chars().allMatch(c -> Character.isLetterOrDigit(c) || c == '_');
    }

    private static boolean isNumber(String word) {
        return word.chars().allMatch(Character::isDigit);
    }

    private static boolean isDisk(String path) {
        return List.of("/dev/sd", "/dev/hd", "/dev/vd", "/dev/xvd", "/dev/nvme", "/dev/disk", "/dev/mmcblk").stream()
                .anyMatch(path::startsWith);
    }
}
