package dev.plangate.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import org.junit.jupiter.api.Test;

class BytesTest {
    @Test
    void everyByteIsSeenInEveryPlace() {
        for (int filler : new int[] {' ', '~', 0xA0}) {
            for (int place = 0; place < 19; place++) {
                for (int value = 0; value < 256; value++) {
                    byte[] bytes = new byte[19];
                    Arrays.fill(bytes, (byte) filler);
                    bytes[place] = (byte) value;
                    assertThat(Bytes.holdAControl(bytes)).isEqualTo(value < ' ');
                    assertThat(Bytes.areAscii(bytes, 1, 19)).isEqualTo(filler < 0x80 && (value < 0x80 || place == 0));
                }
            }
        }
    }
}
