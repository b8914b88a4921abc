package dev.plangate.document;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.stream.Stream;

/**
 * Bounds how many steps in a row a pattern can take without reading a character: into and out of groups, past choices
 * and over anchors. RE2/J recurses once for each.
 */
final class SilentSteps {
    /** A group's two marks, and the step that stands for an empty one. */
    private static final int FOR_A_GROUP = 3;

    private static final long BEYOND_ANY_LIMIT = Integer.MAX_VALUE;

    private record Part(long steps, boolean canBeEmpty) {
        static final Part NOTHING = new Part(0, true);
        static final Part CHARACTER = new Part(0, false);
        static final Part ANCHOR = new Part(1, true);

        /** Where each copy reads something, a silent run spans only one copy's end and the next one's start. */
        Part repeated(int most, boolean optional) {
            long all = (canBeEmpty ? most : Math.min(most, 2)) * (steps + 2);
            return new Part(Math.min(all, BEYOND_ANY_LIMIT), canBeEmpty || optional);
        }
    }

    private static final class Group {
        private long steps;
        private boolean hasEmptyBranch;
        private boolean isEmptyBeforeLast = true;
        private Part last = Part.NOTHING;

        void add(Part next) {
            steps += last.steps;
            isEmptyBeforeLast &= last.canBeEmpty;
            last = next;
        }

        void endBranch() {
            add(Part.NOTHING);
            hasEmptyBranch |= isEmptyBeforeLast;
            isEmptyBeforeLast = true;
        }

        Part close() {
            endBranch();
            return new Part(steps + FOR_A_GROUP, hasEmptyBranch);
        }
    }

    private SilentSteps() {}

    /** Means nothing for a pattern that is not valid. */
    static long in(String pattern) {
        Deque<Group> enclosing = new ArrayDeque<>();
        Group group = new Group();
        for (int at = 0; at < pattern.length(); at = PatternTokens.end(pattern, at)) {
            if (PatternTokens.isVoid(pattern, at)) {
                continue;
            }
            char c = pattern.charAt(at);
            int count = PatternTokens.repeatCount(pattern, at);
            if (c == '(') {
                enclosing.push(group);
                group = new Group();
            } else if (c == ')' && !enclosing.isEmpty()) {
                Part closed = group.close();
                group = enclosing.pop();
                group.add(closed);
            } else if (c == '|') {
                group.endBranch();
                group.steps++;
            } else if (count > 0) {
                group.last = group.last.repeated(count, pattern.startsWith("{0", at));
            } else if (c == '?' || c == '*' || c == '+') {
                group.last = group.last.repeated(1, c != '+');
            } else {
                group.add(isAnchor(pattern, at) ? Part.ANCHOR : Part.CHARACTER);
            }
        }
        return group.close().steps;
    }

    private static boolean isAnchor(String pattern, int at) {
        return Stream.of("^", "$", "\\A", "\\z", "\\b", "\\B").anyMatch(anchor -> pattern.startsWith(anchor, at));
    }
}
