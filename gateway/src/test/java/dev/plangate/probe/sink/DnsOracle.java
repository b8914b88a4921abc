package dev.plangate.probe.sink;

import dev.plangate.fuzz.Expect;
import dev.plangate.fuzz.Input;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** An answer repeats its question, and its address leads back to the name. */
public final class DnsOracle {
    private static final int HEADER_BYTES = 12;
    private static final int ANSWER_BYTES = 16;

    private DnsOracle() {}

    public static void check(Input input) throws UnknownHostException {
        Names names = new Names();
        List<String> asked = new ArrayList<>();
        byte[] question = input.bytes();
        byte[] reply = names.answer(question, question.length, asked::add);
        if (reply == null) {
            return;
        }
        boolean answered = reply[7] == 1;
        int end = reply.length - (answered ? ANSWER_BYTES : 0);
        Expect.that(Arrays.equals(reply, HEADER_BYTES, end, question, HEADER_BYTES, end), "the question is repeated");
        if (answered) {
            InetAddress address = InetAddress.getByAddress(Arrays.copyOfRange(reply, reply.length - 4, reply.length));
            Expect.that(address.isLoopbackAddress(), "the answer is on loopback", address);
            Expect.same(List.of(names.of(address.getHostAddress())), asked, "the names");
        }
    }
}
