package dev.plangate.facts;

/**
 * One place that a server might take a path for. Most readings have the same place in every component. One that only
 * deny patterns need to see (the same name spelled otherwise, a link on the way, a file that moves with its folder)
 * has it in {@code place} and {@code folded} alone, so that it cannot refuse an honest call for lack of a grant.
 *
 * @param path for grants and plans: absolute, with single forward slashes and no dot segment or trailing slash
 * @param place for messages: what was folded
 * @param folded for deny patterns, which must go through {@link PathReader#fold} too
 */
public record PathReading(String path, String place, String folded) {
    static PathReading of(String path) {
        return new PathReading(path, path, PathReader.fold(path));
    }

    static PathReading forDenyOnly(String grantedAs, String place) {
        return new PathReading(grantedAs, place, PathReader.fold(place));
    }

    public boolean isForDenyOnly() {
        return !place.equals(path);
    }
}
