package dev.plangate.document;

import java.util.concurrent.atomic.AtomicLong;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonFactoryBuilder;

/**
 * A factory for outside text. Jackson's own keeps thousands of the keys that it has read, whatever their length, which
 * can be more than the heap. Turning that off would cost speed and byte offsets, so this starts afresh now and then.
 */
public final class ForgetfulJsonFactory extends JsonFactory {
    private static final long serialVersionUID = 1;
    private static final int READ_BETWEEN_RENEWALS = 2 << 20;

    private final AtomicLong read = new AtomicLong();
    private volatile JsonFactory current;

    public ForgetfulJsonFactory(JsonFactoryBuilder settings) {
        super(settings);
        current = settings.build();
    }

    @Override
    public JsonParser createParser(ObjectReadContext context, byte[] bytes, int offset, int length) {
        return factoryFor(length).createParser(context, bytes, offset, length);
    }

    @Override
    public JsonParser createParser(ObjectReadContext context, String text) {
        return factoryFor(text.length()).createParser(context, text);
    }

    /** The text that passes the limit still goes to the old one, so that its keys are dropped too. */
    private JsonFactory factoryFor(int length) {
        JsonFactory used = current;
        if (read.addAndGet(length) > READ_BETWEEN_RENEWALS) {
            read.set(0);
            current = used.copy();
        }
        return used;
    }
}
