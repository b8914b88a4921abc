package dev.plangate.config;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.plangate.document.Field;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A server's {@code sandbox}, without its {@code egress}, which can change while the server runs.
 *
 * @param hidden the gateway's own files
 * @param home the path that {@code ~} is judged as
 * @param uid whom it runs as when the gateway is root
 */
public record SandboxSettings(
        List<Path> read,
        List<Path> write,
        Set<Path> hidden,
        String home,
        long memory,
        int processes,
        int uid,
        int gid) {
    public static final long DEFAULT_MEMORY = 1L << 30;
    public static final int DEFAULT_PROCESSES = 256;

    /** The user and the group that own no file. */
    public static final int NOBODY = 65534;

    private static final long LEAST_MEMORY = 16L << 20;
    private static final long MOST_MEMORY = 1L << 40;

    private static final Pattern USER = Pattern.compile("([1-9][0-9]{0,8})(?::([1-9][0-9]{0,8}))?");

    /** Null for a server without one. */
    static @Nullable SandboxSettings read(Field server, ConfigurationFile file) {
        Field sandbox = server.get("sandbox");
        if (server.node().has("sandbox") && !sandbox.node().isObject()) {
            // An empty value reads as absent elsewhere, which here would drop the protection.
            throw sandbox.error("expected a mapping; write sandbox: {} for one with no folders and no network");
        }
        if (!sandbox.isPresent()) {
            return null;
        }
        Section.SANDBOX.check(sandbox);
        Matcher user = USER.matcher(sandbox.get("user").or(Integer.toString(NOBODY), file::asText));
        if (!user.matches()) {
            throw sandbox.get("user").error("expected UID or UID:GID in numbers other than 0, such as \"1000:1000\"");
        }
        long memory = sandbox.get("memory").or(DEFAULT_MEMORY, size -> Quantities.size(size, MOST_MEMORY));
        if (memory < LEAST_MEMORY) {
            throw sandbox.get("memory").error("must be at least 16MiB; a number without a unit is bytes");
        }
        return new SandboxSettings(
                sandbox.get("read").list(file::path),
                sandbox.get("write").list(file::path),
                file.ownFilesOnceRead(),
                server.get("env").get("HOME").or(file.home(), file::asText),
                memory,
                sandbox.get("processes")
                        .or((long) DEFAULT_PROCESSES, count -> count.integer(4, 65_536))
                        .intValue(),
                Integer.parseInt(user.group(1)),
                Integer.parseInt(user.group(user.group(2) == null ? 1 : 2)));
    }
}
