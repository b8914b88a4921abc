package dev.plangate.facts;

import java.util.List;

/**
 * A file or folder.
 *
 * @param readings never empty; the plain one comes first, and all must pass
 */
public record PathFact(String argument, boolean write, List<PathReading> readings) implements Fact {

    /** The plain reading: absolute and normalised, with no link followed. */
    public String path() {
        return readings.get(0).path();
    }
}
