package dev.plangate.protocol;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** An immutable JSON object opened just far enough to read or replace a member. The rest stays as it came. */
public final class RawObject implements JsonPart {
    public static final RawObject EMPTY = new RawObject(List.of());

    record Member(String name, RawJson quotedName, JsonPart value) {}

    private final Member[] members;

    RawObject(List<Member> members) {
        this.members = members.toArray(new Member[0]);
    }

    public List<String> names() {
        List<String> names = new ArrayList<>(members.length);
        for (Member member : members) {
            names.add(member.name);
        }
        return names;
    }

    public boolean isEmpty() {
        return members.length == 0;
    }

    public @Nullable JsonPart get(String name) {
        int hash = name.hashCode();
        for (Member member : members) {
            if (member.name.hashCode() == hash && member.name.equals(name)) {
                return member.value;
            }
        }
        return null;
    }

    /** The member, if it was left as bytes. */
    public @Nullable RawJson raw(String name) {
        return get(name) instanceof RawJson raw ? raw : null;
    }

    public @Nullable String string(String name) {
        return get(name) instanceof RawJson raw ? raw.string() : null;
    }

    /** The member if it is an object, opened now if it was not before, and otherwise an empty one. */
    public RawObject object(String name) {
        JsonPart member = get(name);
        return member instanceof RawObject object ? object : member instanceof RawJson raw ? raw.open() : EMPTY;
    }

    /** Whether the member is there, and is not null. */
    public boolean has(String name) {
        JsonPart member = get(name);
        return member != null && !(member instanceof RawJson raw && raw.isNull());
    }

    public RawObject with(String name, String text) {
        return with(name, RawJson.of(text));
    }

    public RawObject withMeta(String name, JsonPart value) {
        return with(Mcp.META, object(Mcp.META).with(name, value));
    }

    /** A {@code _meta} that this leaves empty goes too. */
    public RawObject withoutMeta(Predicate<String> unwanted) {
        RawObject meta = object(Mcp.META);
        RawObject kept = meta.without(unwanted);
        if (kept.members.length == meta.members.length) {
            return this;
        }
        return kept.isEmpty() ? without(Mcp.META::equals) : with(Mcp.META, kept);
    }

    /** Replaces the member in its place, or adds it at the end.  */
    public RawObject with(String name, JsonPart value) {
        List<Member> changed = new ArrayList<>(members.length + 1);
        boolean replaced = false;
        for (Member member : members) {
            boolean matches = member.name.equals(name);
            changed.add(matches ? new Member(name, member.quotedName, value) : member);
            replaced |= matches;
        }
        if (!replaced) {
            changed.add(member(name, value));
        }
        return new RawObject(changed);
    }

    public RawObject without(Predicate<String> unwanted) {
        for (Member member : members) {
            if (unwanted.test(member.name)) {
                return new RawObject(Arrays.stream(members)
                        .filter(each -> !unwanted.test(each.name))
                        .toList());
            }
        }
        return this;
    }

    static Member member(String name, JsonPart value) {
        return new Member(name, RawJson.of(name), value);
    }

    @Override
    public int size() {
        int size = 2 + Math.max(0, members.length - 1);
        for (Member member : members) {
            size = Math.addExact(size, member.quotedName.size() + 1 + member.value.size());
        }
        return size;
    }

    @Override
    public int copyTo(byte[] out, int position) {
        int end = position;
        out[end++] = '{';
        for (Member member : members) {
            if (end > position + 1) {
                out[end++] = ',';
            }
            end = member.quotedName.copyTo(out, end);
            out[end++] = ':';
            end = member.value.copyTo(out, end);
        }
        out[end++] = '}';
        return end;
    }
}
