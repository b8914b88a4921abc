package mutation;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.pitest.classinfo.ClassByteArraySource;
import org.pitest.help.PitHelpError;
import org.pitest.testapi.Configuration;
import org.pitest.testapi.TestGroupConfig;
import org.pitest.testapi.TestPluginFactory;
import org.pitest.testapi.TestSuiteFinder;
import org.pitest.testapi.TestUnitFinder;

/**
 * Gives PIT each {@link TestMethod} as one test. PIT's own JUnit plugin builds a launcher, and reads all the cases again,
 * for each case of a parameterised test, which takes far longer than the cases do.
 */
public final class QuickJupiter implements TestPluginFactory, Configuration {
    @Override
    public TestUnitFinder testUnitFinder() {
        return (type, listener) ->
                type.getEnclosingClass() == null ? List.copyOf(TestMethod.allOf(type.getName())) : List.of();
    }

    @Override
    public TestSuiteFinder testSuiteFinder() {
        return type -> List.of();
    }

    @Override
    public Optional<PitHelpError> verifyEnvironment() {
        return Optional.empty();
    }

    @Override
    public Configuration createTestFrameworkConfiguration(
            TestGroupConfig groups,
            ClassByteArraySource source,
            Collection<String> runners,
            Collection<String> methods) {
        return this;
    }

    @Override
    public String name() {
        return "quick-jupiter";
    }

    @Override
    public String description() {
        return "JUnit Jupiter, a method at a time";
    }
}
