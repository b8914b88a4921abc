package dev.plangate.rego.ir;

/** The methods of {@link Evaluation} that compiled code calls for a plan's own statements. */
enum Operation implements Instruction.Callee {
    DOT("dot", 2),
    DOT_STORED("dotStored", 2),
    LENGTH("length", 1),
    EQUAL("equal", 2),
    NOT_EQUAL("notEqual", 2),
    IS_ARRAY("isArray", 1),
    IS_OBJECT("isObject", 1),
    IS_SET("isSet", 1),
    IS_DEFINED("isDefined", 1),
    IS_UNDEFINED("isUndefined", 0),
    ASSIGN_ONCE("assignOnce", 1),
    APPEND("append", 2),
    ADD("add", 2),
    INSERT("insert", 3),
    INSERT_ONCE("insertOnce", 3),
    MERGE("merge", 2),
    REPLACE_AT("replaceAt", 1),
    CALL_BY_PATH("callByPath", 1),
    YIELD("addResult", 1);

    final String method;

    /** This many leading operands must be defined. */
    private final int required;

    Operation(String method, int required) {
        this.method = method;
        this.required = required;
    }

    @Override
    public boolean needs(int position) {
        return position < required;
    }

    /** A test can only run out of steps, and for that the nearest noted place will do. */
    @Override
    public boolean canFail() {
        return switch (this) {
            case DOT, DOT_STORED, LENGTH, EQUAL, NOT_EQUAL, IS_ARRAY, IS_OBJECT, IS_SET, IS_DEFINED, IS_UNDEFINED ->
                false;
            default -> true;
        };
    }
}
