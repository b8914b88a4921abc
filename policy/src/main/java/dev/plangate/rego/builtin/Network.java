package dev.plangate.rego.builtin;

import dev.plangate.document.Ascii;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * An address or a CIDR block, read exactly as Go reads them, which no lenient parser does. All are held as 128 bits, with
 * IPv4 mapped into {@code ::ffff:0:0/96}; an address in that range is IPv4, however it was written.
 *
 * @param prefix the number of leading bits, of 128, that are fixed
 */
record Network(long high, long low, int prefix) {
    private static final int BITS = 128;
    private static final int IPV4_PREFIX = 96;
    private static final long IPV4_MARK = 0xFFFFL;
    private static final int MAX_LENGTH = 64;

    static @Nullable Network parseAddress(String text) {
        if (text.length() > MAX_LENGTH) {
            return null;
        }
        if (text.indexOf(':') >= 0) {
            return parseIpv6(text);
        }
        long ipv4 = parseIpv4(text);
        return ipv4 < 0 ? null : new Network(0, (IPV4_MARK << Integer.SIZE) | ipv4, BITS);
    }

    static @Nullable Network parseBlock(String text) {
        int slash = text.indexOf('/');
        String length = text.substring(slash + 1);
        Network address = slash < 0 ? null : parseAddress(text.substring(0, slash));
        if (address == null || !Ascii.isDigits(length) || length.length() > 9) {
            return null;
        }
        int prefix = Integer.parseInt(length) + (text.indexOf(':') < 0 ? IPV4_PREFIX : 0);
        return prefix > BITS ? null : new Network(address.high & mask(prefix), address.low & mask(prefix - 64), prefix);
    }

    /** Negative unless the text is four decimal numbers without leading zeros. */
    private static long parseIpv4(String text) {
        long address = 0;
        int at = 0;
        for (int field = 0; field < 4; field++) {
            int end = Ascii.endOfDigits(text, at);
            boolean closed = field == 3 ? end == text.length() : text.startsWith(".", end);
            if (!closed || end == at || end - at > 3 || (end - at > 1 && text.charAt(at) == '0')) {
                return -1;
            }
            int value = Integer.parseInt(text, at, end, 10);
            if (value > 255) {
                return -1;
            }
            address = (address << Byte.SIZE) | value;
            at = end + 1;
        }
        return address;
    }

    private static @Nullable Network parseIpv6(String text) {
        int gap = text.indexOf("::");
        ByteBuffer head = ByteBuffer.allocate(MAX_LENGTH * 2);
        ByteBuffer tail = ByteBuffer.allocate(MAX_LENGTH * 2);
        boolean valid = gap < 0
                ? readGroups(text, true, head) && head.position() == 16
                : readGroups(text.substring(0, gap), false, head)
                        && readGroups(text.substring(gap + 2), true, tail)
                        && head.position() + tail.position() < 16;
        if (!valid) {
            return null;
        }
        head.position(16 - tail.position()).put(tail.flip());
        return new Network(head.getLong(0), head.getLong(Long.BYTES), BITS);
    }

    private static boolean readGroups(String text, boolean mayEndInIpv4, ByteBuffer out) {
        String[] groups = text.isEmpty() ? new String[0] : text.split(":", -1);
        for (int i = 0; i < groups.length; i++) {
            String group = groups[i];
            long ipv4 = mayEndInIpv4 && i == groups.length - 1 ? parseIpv4(group) : -1;
            if (ipv4 >= 0) {
                out.putInt((int) ipv4);
            } else if (!group.isEmpty() && group.length() <= 4 && group.chars().allMatch(HexFormat::isHexDigit)) {
                out.putShort((short) HexFormat.fromHexDigits(group));
            } else {
                return false;
            }
        }
        return true;
    }

    private static long mask(int bits) {
        return bits <= 0 ? 0 : bits >= Long.SIZE ? -1 : -1L << (Long.SIZE - bits);
    }

    private boolean isIpv4() {
        return high == 0 && low >>> Integer.SIZE == IPV4_MARK;
    }

    /** Whether this block holds the other's first address. The two families never hold each other. */
    boolean holdsStartOf(Network other) {
        return isIpv4() == other.isIpv4()
                && (other.high & mask(prefix)) == high
                && (other.low & mask(prefix - 64)) == low;
    }

    boolean holds(Network other) {
        return holdsStartOf(other)
                && holdsStartOf(
                        new Network(other.high | ~mask(other.prefix), other.low | ~mask(other.prefix - 64), BITS));
    }
}
