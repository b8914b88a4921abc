package dev.plangate.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LinksTest {
    private static final Path README = Manual.ROOT.resolve("README.md");

    /** {@code anchor} is empty for a link to a whole file. */
    private record Link(Path from, Path file, String anchor) {
        static Link of(Path from, Path base, String target) {
            String[] parts = (target + "#").split("#", -1);
            return new Link(
                    from, parts[0].isEmpty() ? from : base.resolve(parts[0]).normalize(), parts[1]);
        }

        boolean isBroken() {
            return Files.notExists(file) || (!anchor.isEmpty() && !anchors(file).contains(anchor));
        }
    }

    @Test
    void everyLinkLeadsToAFileAndAHeading() throws IOException {
        assertThat(pages().stream().flatMap(LinksTest::links)).isNotEmpty().noneMatch(Link::isBroken);
    }

    @Test
    void soDoesEveryMentionInTheFilesThatAreShipped() throws IOException {
        List<Link> mentions = new ArrayList<>();
        for (String folder : List.of("config", "deploy", "helm")) {
            for (Path file : filesIn(folder)) {
                Manual.matches("(?<![/\\w])(docs/[a-z/-]+\\.md(?:#[a-z-]+)?)", Manual.read(file))
                        .forEach(target -> mentions.add(Link.of(file, Manual.ROOT, target)));
            }
        }

        assertThat(mentions).isNotEmpty().noneMatch(Link::isBroken);
    }

    @Test
    void everyPageIsOnTheReadmesMapOrOnAStartPage() throws IOException {
        List<Path> mapped = links(README).map(Link::file).toList();
        Stream<Path> further = mapped.stream()
                .filter(page -> page.startsWith(Manual.ROOT.resolve("docs/start")))
                .flatMap(LinksTest::links)
                .map(Link::file);

        assertThat(pages())
                .filteredOn(page -> !page.equals(README))
                .isSubsetOf(Stream.concat(mapped.stream(), further).toList());
    }

    private static List<Path> pages() throws IOException {
        return Stream.concat(
                        Stream.of("README.md", "CONTRIBUTING.md", "SECURITY.md").map(Manual.ROOT::resolve),
                        filesIn("docs").stream().filter(file -> file.toString().endsWith(".md")))
                .toList();
    }

    private static List<Path> filesIn(String folder) throws IOException {
        try (Stream<Path> files = Files.walk(Manual.ROOT.resolve(folder))) {
            return files.filter(Files::isRegularFile).toList();
        }
    }

    private static Stream<Link> links(Path page) {
        return Manual.matches("(?:\\]\\(|src=\")([^)\":]+)[)\"]", withoutCodeBlocks(page)).stream()
                .map(target -> Link.of(page, page.getParent(), target));
    }

    /** As GitHub makes them from headings. */
    private static List<String> anchors(Path page) {
        return Manual.matches("(?m)^#+ (.*)", withoutCodeBlocks(page)).stream()
                .map(heading -> heading.toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .replace(' ', '-'))
                .toList();
    }

    private static String withoutCodeBlocks(Path page) {
        return Manual.read(page).replaceAll("(?s)```.*?```", "");
    }
}
