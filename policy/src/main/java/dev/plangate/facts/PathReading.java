package dev.plangate.facts;

/**
 * One place that a server might take a path for.
 *
 * @param path for grants and plans: absolute, with single forward slashes and no dot segment or trailing slash
 * @param folded for deny patterns, which must go through {@link PathReader#fold} too
 */
public record PathReading(String path, String folded) {
    static PathReading of(String path) {
        return new PathReading(path, PathReader.fold(path));
    }
}
