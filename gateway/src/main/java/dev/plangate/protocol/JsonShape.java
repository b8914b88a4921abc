package dev.plangate.protocol;

import dev.plangate.document.Json;
import java.nio.ByteBuffer;

/**
 * What a JSON text holds, counted without building anything. A parser can need fifty times a text's size, so this is
 * asked first. The counts of a malformed text mean nothing.
 *
 * @param values those inside objects and arrays; an empty one counts as holding one
 * @param mostOpenMembers the most members that an object and those around it have together
 */
public record JsonShape(int objects, int members, int values, int mostOpenMembers) {
    public static JsonShape of(RawJson json) {
        ByteBuffer text = json.bytes();
        return of(text.array(), text.arrayOffset() + text.position(), text.arrayOffset() + text.limit());
    }

    static JsonShape of(byte[] text, int start, int end) {
        int objects = 0;
        int members = 0;
        int values = 0;
        int open = 0;
        int mostOpen = 0;
        int[] openOutside = new int[Json.MAX_DEPTH + 1];
        int depth = 0;
        // No parser here reads on below that depth.
        for (int i = start; i < end && depth < openOutside.length; i++) {
            switch (text[i]) {
                case '"' -> i = endOfString(text, i + 1, end);
                case ',', '[' -> values++;
                case ':' -> {
                    members++;
                    mostOpen = Math.max(mostOpen, ++open);
                }
                case '{' -> {
                    objects++;
                    values++;
                    openOutside[depth++] = open;
                }
                case '}' -> open = depth > 0 ? openOutside[--depth] : 0;
                default -> {}
            }
        }
        return new JsonShape(objects, members, values, mostOpen);
    }

    private static int endOfString(byte[] text, int first, int end) {
        int i = first;
        while (i < end && text[i] != '"') {
            i += text[i] == '\\' ? 2 : 1;
        }
        return i;
    }
}
