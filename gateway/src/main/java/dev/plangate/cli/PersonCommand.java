package dev.plangate.cli;

import dev.plangate.config.CertificateFiles;
import dev.plangate.config.ConsoleLocation;
import dev.plangate.config.HttpFields;
import dev.plangate.config.ListenAddress;
import dev.plangate.console.ConsoleClient;
import dev.plangate.console.ConsoleException;
import dev.plangate.console.ConsoleTrust;
import dev.plangate.document.BadInputException;
import dev.plangate.host.StarterFiles;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A command that acts as a person, through the running gateway's console. */
abstract class PersonCommand implements Callable<Integer> {
    private static final String KEY_VARIABLE = "PLANGATE_KEY";

    final Invocation invocation;

    @Option(
            names = "--url",
            paramLabel = "URL",
            description = "The console's address (default: from the configuration). The key is read from PLANGATE_KEY.")
    private @Nullable String url;

    @Option(names = "--ca", paramLabel = "FILE", description = "The authority of the console's certificate, in PEM.")
    private @Nullable Path ca;

    @Option(names = "--certificate", paramLabel = "FILE", description = "A client certificate to show, in PEM.")
    private @Nullable Path certificate;

    @Option(names = "--certificate-key", paramLabel = "FILE", description = "Its key (default: in the same file).")
    private @Nullable Path certificateKey;

    PersonCommand(Invocation invocation) {
        this.invocation = invocation;
    }

    /** Gives the exit status. */
    abstract int run(ConsoleClient console);

    /** Throws a {@link BadInputException} for what is wrong whoever asks. */
    void checkUsage() {}

    final boolean hasUrl() {
        return url != null;
    }

    @Override
    public final Integer call() {
        checkUsage();
        String key = key();
        try {
            List<URI> addresses = addresses();
            boolean secure =
                    addresses.stream().anyMatch(address -> address.getScheme().equals("https"));
            return run(new ConsoleClient(addresses, key, secure ? tls() : null));
        } catch (ConsoleException e) {
            return refuse(e.getMessage());
        }
    }

    final void print(String line) {
        invocation.print(line);
    }

    final void warn(String line) {
        invocation.warn(line);
    }

    final int refuse(String why) {
        return invocation.fail(ExitCode.REFUSED, why);
    }

    /** Best first: the listener needs no proxy, and works before DNS or a certificate does. */
    static List<URI> addresses(ConsoleLocation location) {
        List<URI> addresses = new ArrayList<>();
        ListenAddress listener = location.listener();
        if (listener.port() != 0) {
            InetAddress literal = NetUtil.createInetAddressFromIpAddressString(listener.host());
            boolean everywhere = literal != null && literal.isAnyLocalAddress();
            String authority = everywhere ? "127.0.0.1:" + listener.port() : listener.toString();
            String scheme = location.certificate() == null ? "http://" : "https://";
            addresses.add(OptionValues.read("listen.console", scheme + authority, HttpFields::url));
        }
        if (location.publicUrl() != null) {
            addresses.add(location.publicUrl());
        }
        if (addresses.isEmpty()) {
            throw new BadInputException("listen.console has port 0, so the configuration does not say where the console"
                    + " is; give its address with --url");
        }
        return addresses;
    }

    private List<URI> addresses() {
        if (url == null) {
            return addresses(invocation.consoleLocation());
        }
        URI given = OptionValues.read("--url", url, HttpFields::url);
        if (given.getRawQuery() != null) {
            throw new BadInputException("--url: this URL must not have a ?query");
        }
        return List.of(given);
    }

    private SSLContext tls() {
        CertificateFiles own = certificate == null
                ? null
                : new CertificateFiles(certificate, Objects.requireNonNullElse(certificateKey, certificate));
        return ConsoleTrust.context(configuredCertificate(), ca, own);
    }

    private @Nullable Path configuredCertificate() {
        try {
            return invocation.consoleLocation().certificate();
        } catch (BadInputException e) {
            // With --url, no configuration is needed.
            return null;
        }
    }

    private String key() {
        String key = invocation.environment().getOrDefault(KEY_VARIABLE, "").strip();
        if (key.isEmpty()) {
            throw new BadInputException("set " + KEY_VARIABLE
                    + " to a person's key from the configuration's `people`; `plangate init` leaves one in "
                    + StarterFiles.ADMIN_KEY);
        }
        if (!key.chars().allMatch(c -> c >= ' ' && c <= '~')) {
            throw new BadInputException(KEY_VARIABLE + " holds a character that no key has");
        }
        return key;
    }
}
