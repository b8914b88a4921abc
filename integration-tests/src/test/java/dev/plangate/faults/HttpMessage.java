package dev.plangate.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Locale;

/** An HTTP/1.1 message with no body, or one of a stated length, as the suite's own sockets read and write it. */
record HttpMessage(String firstLine, String body) {
    private static final String LENGTH = "content-length:";

    static HttpMessage read(InputStream in) throws IOException {
        String firstLine = line(in);
        int length = 0;
        for (String header = line(in); !header.isEmpty(); header = line(in)) {
            if (header.toLowerCase(Locale.ROOT).startsWith(LENGTH)) {
                length = Integer.parseInt(header.substring(LENGTH.length()).strip());
            }
        }
        byte[] body = in.readNBytes(length);
        if (body.length < length) {
            throw new EOFException("the body was cut short");
        }
        return new HttpMessage(firstLine, new String(body, UTF_8));
    }

    static String line(InputStream in) throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        for (int next = in.read(); next != '\n'; next = in.read()) {
            if (next < 0) {
                throw new EOFException("the connection closed");
            }
            line.write(next);
        }
        return line.toString(UTF_8).strip();
    }

    static String response(int status, String json) {
        return "HTTP/1.1 %d -\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s"
                .formatted(status, json.getBytes(UTF_8).length, json);
    }

    /** A request's target, or a response's status. */
    String secondWord() {
        return firstLine.split(" ", 3)[1];
    }
}
