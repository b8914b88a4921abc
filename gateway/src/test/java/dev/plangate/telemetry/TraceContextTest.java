package dev.plangate.telemetry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.protocol.RawJson;
import dev.plangate.protocol.RawObject;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpHeaders;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TraceContextTest {
    private static final String PARENT = "00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01";

    @ParameterizedTest
    @CsvSource({
        "00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01, true",
        "00-00000000000000000000000000000001-0000000000000001-00, true",
        "01-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01-more, true",
        "00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01-more, false",
        "01-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01more, false",
        "ff-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01, false",
        "00-4BF92F3577B34DA6A3CE929D0E0E4736-00f067aa0ba902b7-01, false",
        "00-00000000000000000000000000000000-00f067aa0ba902b7-01, false",
        "00-4bf92f3577b34da6a3ce929d0e0e4736-0000000000000000-01, false",
        "00-4bf92f3577b34da6a3ce929d0e0e4736_00f067aa0ba902b7-01, false",
        "00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7, false"
    })
    void aParentHasTheStandardsForm(String text, boolean valid) {
        TraceContext context =
                TraceContext.of(headers().add("traceparent", text).add("tracestate", "a=1"));

        assertThat(context).isEqualTo(valid ? new TraceContext(text, "a=1", null) : TraceContext.NONE);
    }

    @Test
    void listsMayComeInSeveralHeadersButAParentMayNot() {
        HttpHeaders headers = headers()
                .add("Traceparent", PARENT)
                .add("tracestate", "a=1")
                .add("tracestate", "b=2")
                .add("baggage", "c=3")
                .add("baggage", "d=4");

        assertThat(TraceContext.of(headers)).isEqualTo(new TraceContext(PARENT, "a=1,b=2", "c=3,d=4"));
        assertThat(TraceContext.of(headers.add("traceparent", PARENT)))
                .isEqualTo(new TraceContext(null, null, "c=3,d=4"));
    }

    @Test
    void baggageIsBounded() {
        String longest = "k=" + "v".repeat(8190);

        assertThat(TraceContext.of(headers().add("baggage", longest)).baggage()).isEqualTo(longest);
        assertThat(TraceContext.of(headers().add("baggage", longest + "v")).addTo(Map.of()))
                .isEmpty();
    }

    @Test
    void aMemberThatIsNoTextCountsAsAbsent() {
        assertThat(TraceContext.of(RawObject.EMPTY.withMeta("traceparent", RawJson.of(7))))
                .isEqualTo(TraceContext.NONE);
    }

    @Test
    void whatTheHostWroteInMetaStays() {
        RawObject params = RawObject.EMPTY
                .withMeta("traceparent", RawJson.of("its own"))
                .withMeta("baggage", RawJson.of("its=own"));

        assertThat(new TraceContext(PARENT, "a=1", "b=2").addTo(params).tree()).isEqualTo(params.tree());
    }

    private static HttpHeaders headers() {
        return new DefaultHttpHeaders();
    }

    @Test
    void aLongStateLosesItsLongEntriesAndThenItsLast() {
        String entry = "=" + "v".repeat(120);
        String kept = "a" + entry + ",b" + entry + ",c" + entry + ",d" + entry;

        assertThat(stateOf("long=" + "v".repeat(200) + "," + kept + ",e" + entry))
                .isEqualTo(kept);
        assertThat(stateOf(kept + ",e=1")).isEqualTo(kept + ",e=1");
    }

    @Test
    void aTabMayStandBetweenEntries() {
        assertThat(stateOf("a=1,\tb=2")).isEqualTo("a=1,\tb=2");
    }

    private static String stateOf(String sent) {
        return TraceContext.of(headers().add("traceparent", PARENT).add("tracestate", sent))
                .state();
    }
}
