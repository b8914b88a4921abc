package dev.plangate.rego.ir;

import dev.plangate.document.SafeText;
import dev.plangate.rego.value.Value;
import java.util.List;
import java.util.Map;

/**
 * A plan, checked and reduced to instructions.
 *
 * @param entrypoints each name's index among the routines
 * @param rulesByPath each rule's index among the routines, for references that are known only while evaluating
 * @param sites the places in the source that instructions refer to by index
 */
record Program(
        List<Routine> routines, Map<String, Integer> entrypoints, Map<Value, Integer> rulesByPath, List<Site> sites) {
    record Site(String file, int row, int column) {
        @Override
        public String toString() {
            return SafeText.excerpt(file) + ":" + row + ":" + column;
        }
    }
}
