package dev.plangate.sandbox;

import dev.plangate.config.SandboxSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Whom a box runs as when the gateway is root. The kernel's limit on processes does not bind root. */
public record User(int uid, int gid) {
    public static final User NOBODY = new User(SandboxSettings.NOBODY, SandboxSettings.NOBODY);

    public User {
        if (uid <= 0 || gid <= 0) {
            throw new IllegalArgumentException("a box does not run as root");
        }
    }

    /** The {@code uid} or {@code gid} of this process. */
    static int own(String id) throws IOException {
        return (Integer) Files.getAttribute(Path.of("/proc/self"), "unix:" + id);
    }

    @Override
    public String toString() {
        return uid + ":" + gid;
    }
}
