package dev.plangate.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plangate.document.Json;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.Collectors;
import tools.jackson.core.JacksonException;

/** Makes the calls: each writes its own text to its own path, and knows the one answer that is right for it. */
final class Calls {
    /** @param answer of a call that is to be refused, only what its refusal must cite */
    @SuppressWarnings("ArrayRecordComponent") // Never compared as a whole.
    record Call(byte[] request, byte[] answer, boolean refused) {
        /** A proxy may change white space and the order of keys, and may send the answer as an event. */
        boolean isAnsweredBy(byte[] response) {
            if (refused) {
                String text = new String(response, UTF_8);
                return text.contains("_denied\"") && text.contains(new String(answer, UTF_8));
            }
            try {
                return Arrays.equals(answer, response) || Json.parse(answer).equals(Json.parse(unframed(response)));
            } catch (JacksonException e) {
                return false;
            }
        }

        private static String unframed(byte[] response) {
            String text = new String(response, UTF_8);
            String data = text.lines()
                    .filter(line -> line.startsWith("data:"))
                    .map(line -> line.substring("data:".length()))
                    .collect(Collectors.joining("\n"));
            return data.isEmpty() ? text : data;
        }
    }

    private static final int LINES_IN_A_CALL = 12;
    private static final String EXTENSION = ".md";

    private final Random random = new Random(1);
    private final String mark;

    /** @param mark what only the real server puts in its answers */
    Calls(String mark) {
        this.mark = mark;
    }

    static int numberOf(String path) {
        return Integer.parseInt(path, path.lastIndexOf('-') + 1, path.length() - EXTENSION.length(), 10);
    }

    Call make(int number, String tool, Shape shape) {
        String path = (shape.refused() ? "/srv/docs/in/team" : "/srv/docs/out/team") + random.nextInt(1000) + "/note-"
                + number + EXTENSION;
        String content = content(number, shape);
        String request = "{\"jsonrpc\":\"2.0\",\"id\":" + number + ",\"method\":\"tools/call\",\"params\":{\"name\":\""
                + tool + "\",\"arguments\":{\"path\":\"" + path + "\",\"content\":\"" + content + "\"}}}";
        String answer = shape.refused()
                ? path
                : Upstream.response(Integer.toString(number), Upstream.receipt(mark, path, content));
        return new Call(request.getBytes(UTF_8), answer.getBytes(UTF_8), shape.refused());
    }

    private String content(int number, Shape shape) {
        if (shape.resultBytes() > 0) {
            return Upstream.SEND + shape.resultBytes();
        }
        if (shape.argumentBytes() > 0) {
            return Prose.withNewPaths(shape.argumentBytes(), number);
        }
        StringBuilder text = new StringBuilder(1024).append("Note ").append(number);
        for (int i = 0; i < LINES_IN_A_CALL; i++) {
            text.append(Prose.line(random));
        }
        return text.toString();
    }
}
