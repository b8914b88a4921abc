package dev.plangate.sandbox;

import dev.plangate.document.Resources;
import dev.plangate.egress.EgressProxy;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One box's way to the egress proxy: a Unix socket of its own, which a small Perl loop offers on a loopback port inside.
 * The socket's name is removed as soon as the box has it, so no other process can connect and none is left after a crash.
 */
final class Bridge implements AutoCloseable {
    static final int PORT = 3128;

    private static final Logger LOG = LoggerFactory.getLogger(Bridge.class);
    private static final Path INSIDE = Path.of("/dev/egress");

    private final Path socket;
    private final Runnable closeSocket;

    private Bridge(Path socket, Runnable closeSocket) {
        this.socket = socket;
        this.closeSocket = closeSocket;
    }

    static Bridge into(Box box, String server, EgressProxy proxy) throws IOException {
        box.through(List.of(
                interpreter(),
                "-e",
                Resources.text(Bridge.class, "bridge.pl"),
                "--",
                INSIDE.toString(),
                Integer.toString(PORT)));
        Path socket = folder().resolve(UUID.randomUUID().toString());
        CompletableFuture<Boolean> mounted = new CompletableFuture<>();
        var unused = mounted.thenRunAsync(() -> remove(socket));
        Bridge bridge = new Bridge(socket, proxy.openSocket(server, socket, () -> mounted.complete(true)));
        try {
            // The box may be another user. Its folder keeps everyone else out.
            Files.setPosixFilePermissions(socket, PosixFilePermissions.fromString("rw-rw-rw-"));
        } catch (IOException e) {
            bridge.close();
            throw e;
        }
        box.place(socket, INSIDE, true);
        return bridge;
    }

    static String interpreter() throws SandboxException {
        return Programs.system("perl", "perl-base");
    }

    /** Where all this user's gateways make their sockets. Its name is fixed so that every box can be kept out of it. */
    static Path folder() throws IOException {
        int uid = User.own("uid");
        Path folder = Path.of("/tmp", "plangate-sockets-" + uid);
        var ownerOnly = PosixFilePermissions.fromString("rwx------");
        try {
            Files.createDirectory(folder, PosixFilePermissions.asFileAttribute(ownerOnly));
        } catch (FileAlreadyExistsException e) {
            if (!Files.getAttribute(folder, "unix:uid", LinkOption.NOFOLLOW_LINKS)
                            .equals(uid)
                    || !Files.getPosixFilePermissions(folder, LinkOption.NOFOLLOW_LINKS)
                            .equals(ownerOnly)) {
                throw new SandboxException(folder + " is not a folder of this user's alone; remove it");
            }
        }
        return folder;
    }

    @Override
    public void close() {
        closeSocket.run();
        remove(socket);
    }

    private static void remove(Path socket) {
        try {
            Files.deleteIfExists(socket);
        } catch (IOException e) {
            LOG.warn("The socket {} could not be removed: {}", socket, e.getMessage());
        }
    }
}
