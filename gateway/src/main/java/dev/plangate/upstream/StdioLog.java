package dev.plangate.upstream;

import dev.plangate.document.SafeText;
import dev.plangate.io.Body;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Copies a server's stderr to the gateway's log, a line at a time. */
final class StdioLog implements LineReader.Lines {
    static final int LONGEST_LINE = 8 * 1024;

    private static final Logger LOG = LoggerFactory.getLogger(StdioLog.class);

    private final String server;

    StdioLog(String server) {
        this.server = server;
    }

    @Override
    public void onLine(Body line) {
        LOG.info("Server {}: {}", server, SafeText.visible(line.text().stripTrailing()));
    }

    @Override
    public void onDropped(LineReader.Ends ends, RuntimeException why) {
        LOG.info("Server {}: {} [...] {}", server, SafeText.visible(ends.head()), SafeText.visible(ends.tail()));
    }
}
