package dev.plangate.rego.builtin;

import static dev.plangate.rego.builtin.Builtin.linear;

import dev.plangate.document.Ascii;
import dev.plangate.document.SafeText;
import dev.plangate.rego.value.ArrayValue;
import dev.plangate.rego.value.BooleanValue;
import dev.plangate.rego.value.CollectionValue;
import dev.plangate.rego.value.Fault;
import dev.plangate.rego.value.ObjectValue;
import dev.plangate.rego.value.SetValue;
import dev.plangate.rego.value.StringValue;
import dev.plangate.rego.value.Value;
import java.io.ByteArrayOutputStream;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Base64, hex, URL queries and digests. */
final class EncodingBuiltins {
    private EncodingBuiltins() {}

    static Builtin.@Nullable Definition named(String name) {
        return switch (name) {
            case "base64.encode" -> fromBytes(Base64.getEncoder()::encodeToString);
            case "base64url.encode" -> fromBytes(Base64.getUrlEncoder()::encodeToString);
            case "base64url.encode_no_pad" -> fromBytes(Base64.getUrlEncoder().withoutPadding()::encodeToString);
            case "base64.decode" -> toBytes(text -> base64(text, Base64.getDecoder()));
            case "base64url.decode" -> toBytes(text -> base64(padded(text), Base64.getUrlDecoder()));
            case "base64.is_valid" -> linear(1, in -> BooleanValue.of(isBase64(in.first())));
            case "hex.encode" -> fromBytes(HexFormat.of()::formatHex);
            case "hex.decode" -> toBytes(HexFormat.of()::parseHex);
            case "urlquery.encode" -> fromBytes(EncodingBuiltins::escape);
            case "urlquery.decode" -> linear(1, in -> unescape(in.string(1)));
            case "urlquery.encode_object" -> linear(1, EncodingBuiltins::encodeQuery);
            case "urlquery.decode_object" -> linear(1, EncodingBuiltins::decodeQuery);
            case "crypto.md5" -> digest("MD5");
            case "crypto.sha1" -> digest("SHA-1");
            case "crypto.sha256" -> digest("SHA-256");
            default -> null;
        };
    }

    private static Builtin.Definition fromBytes(Function<byte[], String> encode) {
        return linear(1, in -> {
            in.spend(in.string(1).length());
            return StringValue.of(encode.apply(Utf8.encode(in.string(1))));
        });
    }

    private static Builtin.Definition toBytes(Function<String, byte[]> decode) {
        return linear(1, in -> {
            try {
                return StringValue.of(Utf8.decode(decode.apply(in.string(1))));
            } catch (IllegalArgumentException e) {
                throw Fault.builtin("illegal encoding in " + SafeText.quote(in.string(1)));
            }
        });
    }

    private static Builtin.Definition digest(String algorithm) {
        return fromBytes(bytes -> {
            try {
                return HexFormat.of()
                        .formatHex(MessageDigest.getInstance(algorithm).digest(bytes));
            } catch (GeneralSecurityException e) {
                throw Fault.builtin("this Java runtime has no " + algorithm);
            }
        });
    }

    /** Unlike Java, Go skips line breaks and insists on padding. */
    private static byte[] base64(String text, Base64.Decoder decoder) {
        String joined = text.replace("\r", "").replace("\n", "");
        if (joined.length() % 4 != 0) {
            throw new IllegalArgumentException("the padding is missing");
        }
        return decoder.decode(joined);
    }

    private static String padded(String text) {
        return text.endsWith("=") ? text : text + "=".repeat(-text.length() & 3);
    }

    private static boolean isBase64(Value value) {
        if (!(value instanceof StringValue string)) {
            return false;
        }
        try {
            base64(string.text(), Base64.getDecoder());
            return true;
        } catch (IllegalArgumentException e) {
            return false;
        }
    }

    private static String escape(byte[] bytes) {
        StringBuilder out = new StringBuilder();
        for (byte b : bytes) {
            if (Ascii.isLetterOrDigit(b) || "-_.~ ".indexOf(b) >= 0) {
                out.append(b == ' ' ? '+' : (char) b);
            } else {
                out.append('%').append(HexFormat.of().withUpperCase().toHexDigits(b));
            }
        }
        return out.toString();
    }

    private static StringValue unescape(String text) {
        byte[] bytes = Utf8.encode(text);
        ByteArrayOutputStream out = new ByteArrayOutputStream(bytes.length);
        for (int at = 0; at < bytes.length; at += bytes[at] == '%' ? 3 : 1) {
            if (bytes[at] != '%') {
                out.write(bytes[at] == '+' ? ' ' : bytes[at]);
            } else if (at + 2 < bytes.length
                    && HexFormat.isHexDigit(bytes[at + 1])
                    && HexFormat.isHexDigit(bytes[at + 2])) {
                out.write(HexFormat.fromHexDigit(bytes[at + 1]) * 16 + HexFormat.fromHexDigit(bytes[at + 2]));
            } else {
                throw Fault.builtin("invalid URL escape in " + SafeText.quote(text));
            }
        }
        return StringValue.of(Utf8.decode(out.toByteArray()));
    }

    private static Value encodeQuery(Operands in) {
        List<String> pairs = new ArrayList<>();
        JsonWriter.members(in.object(1), in).forEach((key, value) -> {
            boolean several = value instanceof ArrayValue || value instanceof SetValue;
            for (Value item : several ? ((CollectionValue) value).values() : List.of(value)) {
                String text = in.stringPart(1, item);
                in.spend((long) key.text().length() + text.length());
                pairs.add(escape(Utf8.encode(key.text())) + "=" + escape(Utf8.encode(text)));
            }
        });
        return StringValue.of(String.join("&", pairs));
    }

    private static Value decodeQuery(Operands in) {
        String query = in.string(1);
        in.spendOnParts(query.length());
        if (query.indexOf(';') >= 0) {
            throw Fault.builtin("invalid semicolon separator in query");
        }
        Map<Value, List<Value>> parameters = new TreeMap<>();
        for (String pair : query.split("&", -1)) {
            if (!pair.isEmpty()) {
                String[] halves = pair.split("=", 2);
                parameters
                        .computeIfAbsent(unescape(halves[0]), key -> new ArrayList<>())
                        .add(unescape(halves.length == 2 ? halves[1] : ""));
            }
        }
        ObjectValue.Builder object = ObjectValue.builder();
        parameters.forEach((key, values) -> object.put(key, ArrayValue.of(values)));
        return object.build();
    }
}
