package dev.plangate.protocol;

import java.util.List;

/** A JSON array of parts. */
public record RawArray(List<? extends JsonPart> items) implements JsonPart {
    @Override
    public int size() {
        int size = 2 + Math.max(0, items.size() - 1);
        for (JsonPart item : items) {
            size = Math.addExact(size, item.size());
        }
        return size;
    }

    @Override
    public int copyTo(byte[] out, int position) {
        int end = position;
        out[end++] = '[';
        for (JsonPart item : items) {
            if (end > position + 1) {
                out[end++] = ',';
            }
            end = item.copyTo(out, end);
        }
        out[end++] = ']';
        return end;
    }
}
