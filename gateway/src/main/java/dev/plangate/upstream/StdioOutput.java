package dev.plangate.upstream;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.plangate.document.SafeText;
import dev.plangate.io.Body;
import dev.plangate.protocol.MalformedJsonException;
import dev.plangate.protocol.MessageParser;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns the lines on a server's stdout into messages, on the thread that reads them. Stray text is only logged. */
final class StdioOutput implements LineReader.Lines {
    private static final Logger LOG = LoggerFactory.getLogger(StdioOutput.class);

    // Servers write a response's id before or after its result. Finding it in a line that cannot be parsed only
    // decides which call fails now instead of at its timeout.
    private static final String VERSION = "\"jsonrpc\"\\s*:\\s*\"2.0\"";
    private static final String ID = "\"id\"\\s*:\\s*([0-9]{1,18})\\s*";
    private static final Pattern ID_FIRST = Pattern.compile("^\\s*\\{\\s*(?:" + VERSION + "\\s*,\\s*)?" + ID
            + ",\\s*(?:" + VERSION + "\\s*,\\s*)?\"(?:result|error)\"");
    private static final Pattern ID_LAST = Pattern.compile(ID + "(?:,\\s*" + VERSION + "\\s*)?\\}\\s*$");

    private final String server;
    private final MessageParser parser;
    private final Wire.Listener listener;

    StdioOutput(String server, MessageParser parser, Wire.Listener listener) {
        this.server = server;
        this.parser = parser;
        this.listener = listener;
    }

    @Override
    public void onLine(Body line) {
        try {
            // Waiting here fills the pipe, which is how a slow host slows its server.
            listener.onMessages(parser.parse(line).messages(), line, null).join();
        } catch (MalformedJsonException e) {
            line.close();
            onDropped(LineReader.Ends.of(line), e);
        }
    }

    @Override
    public void onDropped(LineReader.Ends ends, RuntimeException why) {
        Matcher first = ID_FIRST.matcher(ends.head());
        Matcher last = ID_LAST.matcher(ends.tail());
        String id = first.find() ? first.group(1) : last.find() ? last.group(1) : null;
        boolean isObject = ends.head().stripLeading().startsWith("{");
        // Prose may end in a copy of a message.
        if (id != null && isObject) {
            listener.onUnreadable(Long.parseLong(id), UpstreamException.afterSending(why));
        } else if (isObject) {
            LOG.warn("Server {} wrote a message that was dropped: {}", server, why.getMessage());
        } else if (!ends.head().isBlank()) {
            LOG.info("Server {} wrote stray text on stdout: {}", server, SafeText.excerpt(ends.head()));
        }
    }
}
