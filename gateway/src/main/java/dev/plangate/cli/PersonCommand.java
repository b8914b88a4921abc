package dev.plangate.cli;

import dev.plangate.config.ConsoleLocation;
import dev.plangate.config.HttpFields;
import dev.plangate.config.ListenAddress;
import dev.plangate.console.ConsoleClient;
import dev.plangate.console.ConsoleException;
import dev.plangate.document.BadInputException;
import dev.plangate.document.SafeText;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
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

    PersonCommand(Invocation invocation) {
        this.invocation = invocation;
    }

    /** Gives the exit status. */
    abstract int run(ConsoleClient console);

    @Override
    public final Integer call() {
        String key = key();
        try {
            return run(new ConsoleClient(addresses(), key));
        } catch (ConsoleException e) {
            return refuse(e.getMessage());
        }
    }

    final void print(String line) {
        invocation.out().println(SafeText.visible(line));
    }

    final void warn(String line) {
        invocation.err().println("plangate: " + SafeText.visible(line));
    }

    final int refuse(String why) {
        warn(why);
        return ExitCode.REFUSED;
    }

    /** Best first: the listener needs no proxy, and works before DNS or a certificate does. */
    static List<URI> addresses(ConsoleLocation location) {
        List<URI> addresses = new ArrayList<>();
        ListenAddress listener = location.listener();
        if (listener.port() != 0) {
            InetAddress literal = NetUtil.createInetAddressFromIpAddressString(listener.host());
            boolean everywhere = literal != null && literal.isAnyLocalAddress();
            String authority = everywhere ? "127.0.0.1:" + listener.port() : listener.toString();
            addresses.add(OptionValues.read("listen.console", "http://" + authority, HttpFields::url));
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

    private String key() {
        String key = invocation.environment().getOrDefault(KEY_VARIABLE, "").strip();
        if (key.isEmpty()) {
            throw new BadInputException("set " + KEY_VARIABLE + " to a person's key from the configuration's `people`");
        }
        if (!key.chars().allMatch(c -> c >= ' ' && c <= '~')) {
            throw new BadInputException(KEY_VARIABLE + " holds a character that no key has");
        }
        return key;
    }
}
