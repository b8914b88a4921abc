package dev.plangate.plan;

import dev.plangate.contract.Argument;
import dev.plangate.document.Field;
import dev.plangate.document.SafeText;
import dev.plangate.facts.PathContext;
import dev.plangate.facts.PathReader;
import dev.plangate.facts.PathReading;
import dev.plangate.facts.UnreadableException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** {@code under}: the value, read as a path whatever its role, is one of these folders or lies in one. */
record Under(List<String> folders) implements Condition {

    static String folder(Field field) {
        String folder = field.text();
        if (folder.isEmpty() || folder.indexOf('\0') >= 0) {
            throw field.error("expected a folder");
        }
        if (folder.contains("*")) {
            throw field.error("expected a folder, not a glob; everything in the folder is covered");
        }
        return folder;
    }

    @Override
    public @Nullable Supplier<String> fault(Argument item, CallValues call) {
        if (!item.value().isString()) {
            return () -> "is " + Condition.kindOf(item.value()) + " but must be a path under " + shown();
        }
        List<PathReading> readings;
        try {
            readings = call.readingsOf(item);
        } catch (UnreadableException e) {
            return () -> "must be a path under " + shown() + ", but " + e.getMessage();
        }
        String outside;
        try {
            outside = firstOutside(readings, call);
        } catch (UnreadableException e) {
            return () -> "must lie under " + shown() + ", which is no folder on this server: " + e.getMessage();
        }
        if (outside == null) {
            return null;
        }
        String verb = outside.equals(readings.get(0).path()) ? "is " : "can lead to ";
        return () -> call.isPayload(item.name())
                ? "must lie under " + shown()
                : verb + SafeText.quote(outside) + ", which is not under " + shown();
    }

    /** Goes to the disk only when the folders as written do not settle it. */
    private @Nullable String firstOutside(List<PathReading> readings, CallValues call) {
        PathContext context = call.call().paths();
        List<String> allowed = new ArrayList<>();
        for (String folder : folders) {
            allowed.add(PathReader.normalize(folder, context));
        }
        if (firstOutside(readings, allowed) == null) {
            return null;
        }
        for (String folder : folders) {
            allowed.addAll(call.folders().spellings(folder));
        }
        String plain = firstOutside(readings.subList(0, 1), allowed);
        if (plain != null) {
            return plain;
        }
        // A folder whose own name has several readings passes them on to everything in it.
        for (String folder : folders) {
            PathReader.read(folder, context).forEach(reading -> allowed.add(reading.path()));
        }
        return firstOutside(readings, allowed);
    }

    private static @Nullable String firstOutside(List<PathReading> readings, List<String> allowed) {
        for (PathReading reading : readings) {
            if (!isUnderAny(reading.path(), allowed)) {
                return reading.path();
            }
        }
        return null;
    }

    private static boolean isUnderAny(String path, List<String> allowed) {
        for (String folder : allowed) {
            if (PathReader.isUnder(path, folder)) {
                return true;
            }
        }
        return false;
    }

    private String shown() {
        return Names.listed(folders, SafeText::quote);
    }
}
