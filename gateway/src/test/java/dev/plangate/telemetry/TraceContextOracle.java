package dev.plangate.telemetry;

import dev.plangate.fuzz.Expect;
import dev.plangate.fuzz.Input;
import dev.plangate.protocol.RawJson;
import dev.plangate.protocol.RawObject;
import java.util.Map;
import java.util.regex.Pattern;

/** {@code traceparent} against the grammar of W3C Trace Context. What is kept must be safe in a header. */
public final class TraceContextOracle {
    private static final String IDS = "-(?!0{32})[0-9a-f]{32}-(?!0{16})[0-9a-f]{16}-[0-9a-f]{2}";
    private static final Pattern PARENT =
            Pattern.compile("00" + IDS + "|(?!00|ff)[0-9a-f]{2}" + IDS + "(-[ -~]{0,456})?");

    private TraceContextOracle() {}

    public static void check(Input input) {
        TraceContext context = TraceContext.of(RawObject.EMPTY
                .withMeta(TraceContext.PARENT, RawJson.of(input.field(0)))
                .withMeta(TraceContext.STATE, RawJson.of(input.field(1))));
        Expect.same(context.parent() != null, PARENT.matcher(input.field(0)).matches(), "reader and grammar");
        for (String value : context.addTo(Map.of()).values()) {
            Expect.that(value.matches("[\t -~]{1,512}"), "it fits a header", value);
        }
    }
}
