package dev.plangate.console.page;

import dev.plangate.approval.Permissions;
import dev.plangate.identity.Person;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What every page knows of its visitor.
 *
 * @param root the relative link to the console's root, with its last slash
 * @param signedIn null when nobody is
 */
public record Frame(
        String root, String path, Instant now, @Nullable Viewer signedIn) {

    /** A signed-in person's part of the frame. {@code notice} says what their last form did. */
    public record Viewer(
            Person person,
            String csrfToken,
            List<Link> links,
            int waiting,
            List<Banner> banners,
            @Nullable String notice) {}

    /** For the pages that only a signed-in person reaches. */
    Viewer viewer() {
        return Objects.requireNonNull(signedIn);
    }

    Person person() {
        return viewer().person();
    }

    /** Whether the audit log and the pins are open to the person, so that no link leads to a refusal. */
    boolean seesEverything() {
        return Permissions.seesEverything(person());
    }

    public Frame atRoot() {
        return new Frame("./", path, now, signedIn);
    }
}
