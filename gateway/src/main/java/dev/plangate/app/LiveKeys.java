package dev.plangate.app;

import dev.plangate.config.FileDigest;
import dev.plangate.config.SigningKeyFile;
import dev.plangate.config.SigningKeys;
import dev.plangate.key.KeyRing;
import dev.plangate.key.KeySet;

/** The keys in force, which a reload replaces. Any thread may read them; the reloading thread does the rest. */
final class LiveKeys implements KeyRing {
    private final SigningKeyFile file;
    private volatile KeySet standing;
    private String atLastLook = "";
    private String tried = "";

    LiveKeys(SigningKeyFile file) {
        this.file = file;
        this.standing = SigningKeys.loadOrCreate(file);
    }

    @Override
    public KeySet keys() {
        return standing;
    }

    /** Gives whether they differ from those before. */
    boolean adopt(KeySet next) {
        if (next.toPem().equals(standing.toPem())) {
            return false;
        }
        standing = next;
        return true;
    }

    /** True once for each new content of the file that has lain still since the last look. Blocks. */
    boolean haveChangedAndSettled() {
        String now = FileDigest.of(file.path());
        boolean settled = now.equals(atLastLook);
        atLastLook = now;
        if (!settled || now.equals(FileDigest.UNREADABLE) || now.equals(tried)) {
            return false;
        }
        tried = now;
        return !SigningKeys.load(file).toPem().equals(standing.toPem());
    }

    /** After a reload that failed for a passing reason: a withdrawal must not wait for the next edit. */
    void tryAgain() {
        tried = "";
    }
}
