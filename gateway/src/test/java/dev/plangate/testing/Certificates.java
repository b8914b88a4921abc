package dev.plangate.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.config.CertificateFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** A private authority. The real openssl writes its files, as NAME.crt and NAME.key. */
public final class Certificates {
    public static final String P256 = "genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256";

    private final Path folder;
    private final String authority;

    public Certificates(Path folder, String authority) {
        this.folder = folder;
        this.authority = authority;
        openssl("%s -out %s.key".formatted(P256, authority));
        openssl("req -x509 -key %1$s.key -subj /CN=%1$s -days 30 -out %1$s.crt".formatted(authority));
    }

    public Path ca() {
        return folder.resolve(authority + ".crt");
    }

    /** The names are as openssl takes them, such as {@code DNS:a.test,IP:127.0.0.1}. */
    public CertificateFiles issue(String name, String names) {
        return issue(name, names, P256, 30);
    }

    /** With 0 days, it has expired by the time it is read. */
    public CertificateFiles issue(String name, String names, String keyCommand, int days) {
        CertificateFiles files = new CertificateFiles(folder.resolve(name + ".crt"), folder.resolve(name + ".key"));
        try {
            openssl(keyCommand + " -out " + name + ".key");
            openssl("req -new -key %1$s.key -subj /CN=%1$s -out %1$s.csr".formatted(name));
            Files.writeString(folder.resolve(name + ".ext"), "subjectAltName=" + names);
            openssl(
                    "x509 -req -in %1$s.csr -extfile %1$s.ext -CA %2$s.crt -CAkey %2$s.key -CAcreateserial -days %3$d -out %1$s.crt"
                            .formatted(name, authority, days));
            return files;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public void openssl(String arguments) {
        try {
            Process process = new ProcessBuilder(("openssl " + arguments).split(" ", -1))
                    .directory(folder.toFile())
                    .redirectErrorStream(true)
                    .start();
            String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            assertThat(process.onExit().join().exitValue()).as(output).isZero();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
