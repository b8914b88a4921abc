package dev.plangate.it;

import java.net.URI;
import java.util.List;
import java.util.Map;

/** Where a real host finds its server. */
sealed interface Target {
    record Stdio(String command, List<String> args, Map<String, String> env) implements Target {}

    record Http(URI url, String key) implements Target {}
}
