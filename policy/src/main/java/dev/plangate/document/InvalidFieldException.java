package dev.plangate.document;

/** A value that a person wrote is wrong. Whoever knows the file turns the pointer into a line. */
public final class InvalidFieldException extends RuntimeException {
    private final String pointer;

    InvalidFieldException(String pointer, String message) {
        super(message, null, false, false);
        this.pointer = pointer;
    }

    /** The JSON Pointer of the value at fault, which may be absent from the document. */
    public String pointer() {
        return pointer;
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
