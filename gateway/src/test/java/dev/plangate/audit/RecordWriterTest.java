package dev.plangate.audit;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.document.Json;
import java.time.Clock;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class RecordWriterTest {
    @Test
    void theBytesAreTheLibrarysForEveryKindOfValueAndCharacter() {
        ObjectNode tree = (ObjectNode) Json.parse("""
                {"": [], "{": {}, "[": ["[", "{", [[], {}], null, true, -7, 123456789012345678901234567890, 1.50, 1e400]}""");
        IntStream.concat(IntStream.range(0, 0x100), IntStream.of(0x2028, 0xD800, 0x1F600))
                .mapToObj(point -> "a" + Character.toString(point))
                .forEach(text -> tree.put(text.replace("\uD800", "lone"), text));

        byte[] written = new RecordWriter("test", Clock.systemUTC())
                .text("none", null)
                .text("quoted", "say \"é\"")
                .number("number", -5)
                .flag("flag", false)
                .treeIfAny("tree", tree)
                .finish(false)
                .body();

        JsonNode read = Json.parse(new String(written, US_ASCII));
        assertThat(read.get("tree")).isEqualTo(tree);
        assertThat(read.get("quoted").stringValue()).isEqualTo("say \"é\"");
        assertThat(read.get("number").intValue()).isEqualTo(-5);
        assertThat(written).isEqualTo(RecordWriter.ASCII.writeValueAsBytes(read));
    }
}
