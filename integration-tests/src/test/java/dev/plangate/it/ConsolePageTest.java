package dev.plangate.it;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.ColorScheme;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** An approver's visit, in a real browser. It leaves screenshots in {@code target/screenshots}. */
class ConsolePageTest {
    @RegisterExtension
    static final Stage stage = new Stage();

    private static final String NOTES =
            "{tag: 'notes', path: 'out/notes.md', content: '# Release notes\\n\\n- Faster start\\n- <b>Fewer</b> dialogs'}";

    private final List<String> complaints = new ArrayList<>();

    @Test
    void anApproverFollowsTheLinkAndWorksThroughTheQueue() {
        Page page = openBrowser();
        RecordingServer notes = stage.httpServer("save", "erase", "publish");
        Gateway gateway = stage.gateway("""
                approvals: {hold: 50ms}
                servers:
                  notes: {%s, tools: {erase: {consequence: delete}}}
                policy:
                  plans: optional
                  grants: [{to: ['*'], tools: ['*/*']}]
                """.formatted(notes.transport()));
        gateway.runAs("lead", "tools", "approve", "notes/save", "notes/erase").succeeded();
        Host host = gateway.host("builder", "/mcp/notes");

        // The link asks for a login, and comes back to the call.
        String first = host.call("save", NOTES).assertPending();
        page.navigate(gateway.url("console", "/approvals/" + first).toString());
        screenshot(page, "login");
        page.getByLabel("Your key").fill(Gateway.key("lead"));
        page.keyboard().press("Enter");
        assertThat(card(page, first)).containsText("- <b>Fewer</b> dialogs");
        page.getByText("See everything that is waiting").click();

        // A new call appears by itself, and disturbs neither a note nor a button.
        card(page, first).getByLabel("Note").fill("Use the drafts");
        Locator deny = button(card(page, first), "Deny");
        double denyAt = deny.boundingBox().y;
        String second = host.call("erase", "{tag: 'erase', name: 'report\u202efdp.exe', keep: 0.10}")
                .assertPending();
        assertThat(card(page, second)).containsText("report\\u202efdp.exe");
        assertThat(button(card(page, second), "Approve for session")).hasCount(0);
        assertThat(button(card(page, second), "Deny")).isEnabled();
        assertThat(deny.boundingBox().y).isEqualTo(denyAt);
        looksRightEverywhere(page);

        // The keyboard is enough, and an answered card keeps its room.
        double secondAt = card(page, second).boundingBox().y;
        page.keyboard().type(" folder");
        Stream.of("Tab", "Tab", "Tab", "Enter").forEach(page.keyboard()::press);
        assertThat(card(page, first)).containsText("Denied.");
        assertThat(card(page, second).boundingBox().y).isEqualTo(secondAt);
        assertThat(host.call("save", NOTES).text()).contains("Use the drafts folder");

        gateway.console("reviewer").answer(second, "deny");
        assertThat(card(page, second)).containsText("already denied by reviewer");

        // While a tool is being read, a new call does not push it away.
        Locator tool = page.locator("details");
        tool.locator("summary").click();
        String third = host.call("save", "{tag: 'third'}").assertPending();
        Locator show = page.getByText("Show the new request");
        assertThat(show).isVisible();
        assertThat(card(page, third)).hasCount(0);
        screenshot(page, "tool");
        button(tool, "Approve tool").click();
        assertThat(tool).containsText("Approved.");
        assertThat(host.toolNames()).contains("publish");

        show.click();
        button(card(page, third), "Approve for session").click();
        assertThat(card(page, third)).containsText("Approved for the session.");
        host.call("save", "{tag: 'fourth'}").assertRan();
        assertThat(notes.tags()).containsExactly("fourth");

        page.getByText("Sign out").click();
        assertThat(page.getByLabel("Your key")).isVisible();
        assertThat(complaints).isEmpty();
    }

    private Page openBrowser() {
        Optional<Path> chromium = Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
                .flatMap(folder -> Stream.of("chromium", "chromium-browser").map(name -> Path.of(folder, name)))
                .filter(Files::isExecutable)
                .findFirst();
        assumeTrue(chromium.isPresent(), "there is no chromium on the PATH");
        PlaywrightAssertions.setDefaultAssertionTimeout(20_000);
        Playwright playwright = stage.own(Playwright.create(
                new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1"))));
        Page page = playwright
                .chromium()
                .launch(new BrowserType.LaunchOptions()
                        .setExecutablePath(chromium.get())
                        .setArgs(List.of(
                                "--disable-background-networking",
                                "--disable-component-update",
                                "--disable-sync",
                                "--no-first-run")))
                .newPage();
        page.setViewportSize(1100, 1400);
        page.onPageError(complaints::add);
        page.onConsoleMessage(message -> {
            if (message.text().contains("Content Security Policy")) {
                complaints.add(message.text());
            }
        });
        return page;
    }

    private static void looksRightEverywhere(Page page) {
        page.emulateMedia(new Page.EmulateMediaOptions().setColorScheme(ColorScheme.DARK));
        page.setViewportSize(360, 740);
        assertThat(page.evaluate("document.documentElement.scrollWidth")).isEqualTo(360);
        screenshot(page, "queue-phone-dark");
        page.emulateMedia(new Page.EmulateMediaOptions().setColorScheme(ColorScheme.LIGHT));
        page.setViewportSize(1100, 1400);
        screenshot(page, "queue");
    }

    private static Locator card(Page page, String id) {
        return page.locator("[data-id='" + id + "']");
    }

    private static Locator button(Locator card, String name) {
        return card.getByRole(AriaRole.BUTTON, new Locator.GetByRoleOptions().setName(name));
    }

    private static void screenshot(Page page, String name) {
        page.screenshot(new Page.ScreenshotOptions()
                .setFullPage(true)
                .setPath(Path.of("target", "screenshots", name + ".png")));
    }
}
