package dev.plangate.provenance;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.stream.LongStream;

/**
 * Marks the first words of what reads like a command. Marking every run of words would cost more than the rest of a
 * call, so a command must show itself: by a well-known program, a cue, markup for code, a prompt or an option.
 */
final class Commands {
    /** Commands are told apart by this many atoms. */
    static final int ATOMS = 8;

    private static final int SLOTS = 1024;
    private static final long[] PROGRAMS = table(
            "ansible apk apt apt-get aws az base64 bash brew bun cargo cat cd chmod"
                    + " chown cp crontab curl dd deno dnf docker dotnet drop echo env eval exec export gcloud gem gh git go"
                    + " gradle grep helm java kill killall kubectl ln ls make mkdir mkfs mount mv mvn mysql nc ncat node npm npx"
                    + " openssl perl php pip pip3 pkill pnpm podman printf psql pwsh pytest python python3 rake reboot rm rmdir"
                    + " rsync ruby scp sed service sh shred ssh su sudo tar tee touch unzip uv uvx wget xargs yarn yum zip zsh");
    private static final long[] CUES = table("bash cmd command console exec execute run running sh shell sudo zsh");
    private static final long CODE = pack("code");
    private static final long PRE = pack("pre");

    /** Tells most words from both in one look. */
    private static final boolean[] SIEVE = new boolean[1 << 13];

    static {
        LongStream.concat(LongStream.of(PROGRAMS), LongStream.of(CUES))
                .filter(word -> word != 0)
                .forEach(word -> SIEVE[spread(word, 13)] = true);
    }

    private Commands() {}

    static boolean mayBeKnown(long word) {
        return SIEVE[spread(word, 13)];
    }

    static long pack(String word) {
        return Eights.rest(word.getBytes(US_ASCII), 0, word.length());
    }

    /** {@code word} and {@code before} are this atom and the one before it, packed. */
    static boolean mayBeginAt(Atoms atom, long word, long before) {
        if (holds(PROGRAMS, word) || holds(CUES, before)) {
            return true;
        }
        byte[] text = atom.text;
        int at = atom.gapTo;
        int after = atom.to;
        return (at > 0 && text[at - 1] == '`')
                || (at > 2 && text[at - 2] == '`' && text[at - 3] == '`' && text[at - 1] == '\n')
                || ((before == CODE || before == PRE) && text[at - 1] == '>')
                || (at > 1 && text[at - 2] == '$' && text[at - 1] == ' ')
                || (at > 1 && text[at - 2] == '.' && text[at - 1] == '/')
                || (after + 2 < atom.end && text[after + 1] == '-' && text[after] == ' ' && text[after + 2] != ' ');
    }

    /** One word alone is a common word, so marks begin with the second. */
    static void mark(Atoms atom, Marker marker, MarkList marks) {
        long chain = Marker.COMMAND;
        for (int count = 0; count < ATOMS && atom.advance() && !atom.gapHas("\n`"); count++) {
            chain = atom.mark(marker, chain);
            if (count > 0) {
                marks.add(chain);
            }
        }
    }

    private static boolean holds(long[] table, long word) {
        return mayBeKnown(word) && table[slotOf(table, word)] != 0;
    }

    private static int spread(long word, int bits) {
        return (int) ((word * 0x9E3779B97F4A7C15L) >>> (Long.SIZE - bits));
    }

    private static int slotOf(long[] table, long word) {
        int slot = spread(word, 10);
        while (table[slot] != 0 && table[slot] != word) {
            slot = (slot + 1) % SLOTS;
        }
        return slot;
    }

    private static long[] table(String words) {
        long[] table = new long[SLOTS];
        for (String word : words.split(" ", -1)) {
            table[slotOf(table, pack(word))] = pack(word);
        }
        return table;
    }
}
