package dev.plangate.protocol;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One JSON-RPC message. Members of the envelope that JSON-RPC does not define are not kept. */
public sealed interface Message {
    JsonPart toJson();

    default byte[] toBytes() {
        return toJson().toBytes();
    }

    record Request(RawJson id, String method, RawObject params) implements Message {
        @Override
        public JsonPart toJson() {
            return new RawObject(List.of(
                    Envelope.VERSION, Envelope.id(id), Envelope.method(method), RawObject.member("params", params)));
        }
    }

    record Notification(String method, RawObject params) implements Message {
        @Override
        public JsonPart toJson() {
            RawObject message = new RawObject(List.of(Envelope.VERSION, Envelope.method(method)));
            return params.isEmpty() ? message : message.with("params", params);
        }
    }

    /** An answer to a request. The id is null only on an error about a message whose id could not be read. */
    sealed interface Response extends Message {
        @Nullable
        RawJson id();

        Response withId(RawJson newId);
    }

    record Result(RawJson id, RawObject result) implements Response {
        @Override
        public Result withId(RawJson newId) {
            return new Result(newId, result);
        }

        @Override
        public JsonPart toJson() {
            return new RawObject(List.of(Envelope.VERSION, Envelope.id(id), RawObject.member("result", result)));
        }
    }

    record Failure(@Nullable RawJson id, RawObject error) implements Response {
        public static Failure of(@Nullable RawJson id, ErrorCode code, String message) {
            return new Failure(
                    id, RawObject.EMPTY.with("code", RawJson.of(code.number())).with("message", RawJson.of(message)));
        }

        /** In any spelling that a host may take for that code. */
        public boolean is(ErrorCode code) {
            RawJson given = error.raw("code");
            String text = given == null ? null : given.string();
            try {
                return given != null && (text == null ? given.number() : Double.parseDouble(text)) == code.number();
            } catch (NumberFormatException noNumber) {
                return false;
            }
        }

        public String message() {
            return Objects.requireNonNullElse(error.string("message"), "");
        }

        @Override
        public Failure withId(RawJson newId) {
            return new Failure(newId, error);
        }

        public Failure withCode(ErrorCode code) {
            return new Failure(id, error.with("code", RawJson.of(code.number())));
        }

        public Failure withData(JsonPart data) {
            return new Failure(id, error.with("data", data));
        }

        @Override
        public JsonPart toJson() {
            return new RawObject(List.of(Envelope.VERSION, Envelope.id(id), RawObject.member("error", error)));
        }
    }

    /**
     * Well-formed JSON that is no valid message. It is answered alone, and does not spoil a batch.
     *
     * @param meantAsResponse whether its id names one of the receiver's requests; a log line's does not
     */
    record Invalid(@Nullable RawJson id, String problem, boolean meantAsResponse) implements Message {
        public Invalid(@Nullable RawJson id, String problem) {
            this(id, problem, false);
        }

        public Failure toFailure() {
            return Failure.of(id, ErrorCode.INVALID_REQUEST, "Invalid message: " + problem + ".");
        }

        @Override
        public JsonPart toJson() {
            throw new IllegalStateException("an invalid message is never sent on");
        }
    }
}
