package dev.plangate.bench;

/** Who makes a session's calls, under which plan, and to which tool. */
record Caller(String key, String planToken, String tool) {
    static final String TOOL = "write_file";
}
