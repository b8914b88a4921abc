package dev.plangate.facts;

import inet.ipaddr.IPAddress;
import inet.ipaddr.IPAddressString;
import inet.ipaddr.ipv4.IPv4Address;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;

/** Reads IP addresses in all their spellings, and tells public ones from the rest. */
final class Addresses {
    static final String HEX = "0123456789abcdef";
    private static final IPAddress GLOBAL_IPV6 = parse("2000::/3");
    private static final List<IPAddress> NOT_PUBLIC = Stream.of(
                    "0.0.0.0/8",
                    "10.0.0.0/8",
                    "100.64.0.0/10",
                    "127.0.0.0/8",
                    "169.254.0.0/16",
                    "172.16.0.0/12",
                    "192.0.0.0/24",
                    "192.0.2.0/24",
                    "192.88.99.0/24",
                    "192.168.0.0/16",
                    "198.18.0.0/15",
                    "198.51.100.0/24",
                    "203.0.113.0/24",
                    "224.0.0.0/3",
                    // Teredo and 6to4 are among these: they can wrap a private IPv4 address.
                    "2001::/23",
                    "2001:db8::/32",
                    "2002::/16",
                    "3fff::/20")
            .map(Addresses::parse)
            .toList();

    private Addresses() {}

    /** The URL Standard's reading and, where a part has a leading zero, the decimal one that other parsers take. */
    static List<Host> ipv4(String text) {
        String[] parts = text.split("\\.", -1);
        long standard = valueOf(parts, true);
        if (standard < 0) {
            throw malformed();
        }
        long decimal = valueOf(parts, false);
        return decimal < 0 || decimal == standard
                ? List.of(dotted(standard))
                : List.of(dotted(standard), dotted(decimal));
    }

    static Host ipv6(String text) {
        String lower = text.toLowerCase(Locale.ROOT);
        String last = lower.substring(lower.lastIndexOf(':') + 1);
        if (!Texts.consistsOf(lower, HEX + ":.")
                || (last.contains(".") && !ipv4(last).get(0).text().equals(last))) {
            throw malformed();
        }
        IPAddress address = lower.contains(":") ? new IPAddressString(lower).getAddress() : null;
        if (address == null || !address.isIPv6()) {
            throw malformed();
        }
        return hostOf(address.toIPv6().isIPv4Mapped() ? address.toIPv6().getEmbeddedIPv4Address() : address);
    }

    /** Takes an address or block in canonical spelling. */
    static IPAddress parse(String canonical) {
        return Objects.requireNonNull(new IPAddressString(canonical).getAddress(), canonical);
    }

    private static Host dotted(long value) {
        return hostOf(new IPv4Address((int) value));
    }

    private static Host hostOf(IPAddress address) {
        boolean global = address.isIPv4() || GLOBAL_IPV6.contains(address);
        return new Host(
                address.toCanonicalString(),
                true,
                global && NOT_PUBLIC.stream().noneMatch(block -> block.contains(address)));
    }

    /** The last part fills all the bytes that are left. Negative when the parts are no address. */
    private static long valueOf(String[] parts, boolean octal) {
        if (parts.length > 4) {
            return -1;
        }
        long value = 0;
        for (int i = 0; i < parts.length; i++) {
            int bits = i == parts.length - 1 ? 8 * (4 - i) : 8;
            long part = numberOf(parts[i], octal);
            if (part < 0 || part >= 1L << bits) {
                return -1;
            }
            value = (value << bits) | part;
        }
        return value;
    }

    private static long numberOf(String part, boolean octal) {
        int radix = part.startsWith("0x") ? 16 : octal && part.startsWith("0") ? 8 : 10;
        long value = part.isEmpty() ? -1 : 0;
        for (int i = radix == 16 ? 2 : 0; i < part.length(); i++) {
            int digit = Character.digit(part.charAt(i), radix);
            if (digit < 0 || value > 1L << 32) {
                return -1;
            }
            value = value * radix + digit;
        }
        return value;
    }

    private static UnreadableException malformed() {
        return new UnreadableException("its IP address is malformed or has a zone; correct it");
    }
}
