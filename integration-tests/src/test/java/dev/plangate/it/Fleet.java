package dev.plangate.it;

import java.util.EnumMap;
import java.util.Map;
import java.util.stream.Collectors;

/** One scripted server of each dialect. */
final class Fleet {
    static final String PAIRINGS = "dev.plangate.it.Dialect#pairings";

    private final Map<Dialect, RecordingServer> servers = new EnumMap<>(Dialect.class);

    /** In the script, {@code SERVER} stands for each server's name. */
    Fleet(Stage stage, String script, String... tools) {
        for (Dialect dialect : Dialect.values()) {
            servers.put(dialect, stage.scriptedServer(dialect, script.replace("SERVER", dialect.server()), tools));
        }
    }

    RecordingServer get(Dialect dialect) {
        return servers.get(dialect);
    }

    /** Their entries in a flow mapping of {@code servers}, each with these further keys. None names its protocol. */
    String entries(String keys) {
        return servers.keySet().stream()
                .map(dialect -> "%s: {%s, attach: first_use, %s}"
                        .formatted(dialect.server(), get(dialect).transport(), keys))
                .collect(Collectors.joining(", "));
    }
}
