package dev.plangate.gate;

import dev.plangate.protocol.Message;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What goes back to the host for one request.
 *
 * @param response null for a request that the host cancelled
 * @param settle must be told, once, whether the whole response was written; that frees what the answer holds
 */
public record Answer(Message.@Nullable Response response, Consumer<Boolean> settle) {
    public static Answer of(Message.@Nullable Response response) {
        return new Answer(response, written -> {});
    }
}
