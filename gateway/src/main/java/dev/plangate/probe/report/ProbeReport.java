package dev.plangate.probe.report;

import dev.plangate.document.BadInputException;
import dev.plangate.io.Disk;
import dev.plangate.probe.box.Surroundings;
import dev.plangate.probe.finding.Findings;
import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/** The outcome of one probe, in each of its forms. */
public record ProbeReport(
        List<String> command, Surroundings surroundings, Instant time, Duration took, Findings findings) {
    public static final String CONTRACTS = "contracts.yaml";
    public static final String HTML = "report.html";

    /** The build compiles every template into this package. */
    private static final String TEMPLATES = "dev.plangate.console.page";

    /** What a server's {@code contracts} loads. */
    public String contracts() {
        return ContractFile.of(findings);
    }

    public String html() {
        StringOutput page = new StringOutput();
        TemplateEngine.createPrecompiled(null, ContentType.Html, null, TEMPLATES)
                .render("probeReport.jte", this, page);
        return page.toString();
    }

    public ObjectNode json() {
        return ReportJson.of(findings);
    }

    public List<String> lines() {
        return ReportText.of(findings);
    }

    /** Each file is replaced in one step, since a running gateway may be watching it. */
    public void writeInto(Path folder) {
        write(folder.resolve(HTML), html());
        write(folder.resolve(CONTRACTS), contracts());
    }

    private static void write(Path file, String text) {
        try {
            Files.createDirectories(file.toAbsolutePath().resolveSibling(""));
            Disk.replace(file, text.getBytes(StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw BadInputException.cannot("write", file, e);
        }
    }
}
