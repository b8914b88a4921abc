package dev.plangate.probe.trace;

import dev.plangate.fuzz.Expect;
import dev.plangate.fuzz.Input;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** A server chooses its paths and data, which must come out of a trace as they went in, and as nothing else. */
public final class StraceOracle {
    private StraceOracle() {}

    public static void check(Input input) {
        TraceReader reader = new TraceReader("/work");
        input.header().lines().forEach(reader::read);

        SystemCall call = SystemCall.parse("write(3</" + escaped(input.bytes(), "<>") + ">, \""
                + escaped(input.bytes(), "") + "\", 9) = -1 EIO (Input/output error)");
        String text = new String(input.bytes(), StandardCharsets.UTF_8);
        Expect.same(
                List.of(call.descriptor(0), call.text(1), call.argument(2), call.error()),
                List.of("/" + text, text, "9", "EIO"),
                "a call and its trace");
    }

    /** As strace prints bytes. */
    private static String escaped(byte[] bytes, String alsoInOctal) {
        StringBuilder text = new StringBuilder();
        for (byte each : bytes) {
            if (each < ' ' || each > '~' || alsoInOctal.indexOf(each) >= 0) {
                text.append('\\').append(Integer.toOctalString(01000 | (each & 0xFF)), 1, 4);
            } else {
                text.append(each == '"' || each == '\\' ? "\\" : "").append((char) each);
            }
        }
        return text.toString();
    }
}
