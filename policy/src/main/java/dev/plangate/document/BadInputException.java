package dev.plangate.document;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Something that a person gave us is wrong. The message is one line, complete, and free of secrets. */
public final class BadInputException extends RuntimeException {
    private final String withoutPlace;

    public BadInputException(String message) {
        this("", message);
    }

    public BadInputException(Path file, String cause) {
        this(file + ": ", cause);
    }

    public BadInputException(Path file, int line, String cause) {
        this(file + ":" + line + ": ", cause);
    }

    private BadInputException(String place, String cause) {
        super(SafeText.visible(place + cause), null, false, false);
        withoutPlace = SafeText.visible(cause);
    }

    /** {@code action} completes "cannot ...", as in {@code read}. */
    public static BadInputException cannot(String action, Path file, IOException failure) {
        return new BadInputException(file, "cannot " + action + ": " + describe(file, failure));
    }

    private static String describe(Path file, IOException failure) {
        if (failure instanceof NoSuchFileException) {
            return "no such file or folder";
        }
        if (failure instanceof AccessDeniedException) {
            return "permission denied";
        }
        if (failure instanceof FileAlreadyExistsException exists) {
            return (file.toString().equals(exists.getFile()) ? "it" : exists.getFile()) + " already exists";
        }
        if (failure instanceof FileSystemException other && other.getReason() != null) {
            return other.getReason();
        }
        return String.valueOf(failure.getMessage());
    }

    /** For a file that its reader will never see. */
    public String withoutPlace() {
        return withoutPlace;
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
