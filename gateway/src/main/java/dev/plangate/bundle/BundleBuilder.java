package dev.plangate.bundle;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.plangate.document.BadInputException;
import dev.plangate.document.Json;
import dev.plangate.document.SafeText;
import dev.plangate.io.Disk;
import dev.plangate.rego.OwnRules;
import dev.plangate.rego.builtin.Builtins;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PrivateKey;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Makes a bundle of a folder of Rego and data, by running {@code opa build}. */
public final class BundleBuilder {
    /** OPA's compiler replaces these, so no plan calls them. */
    private static final Set<String> COMPILED_AWAY =
            Set.of("assign", "eq", "print", "rego.metadata.chain", "rego.metadata.rule");

    private static final Pattern UNDEFINED_FUNCTION = Pattern.compile("undefined function ([\\w.]+)");
    private static final Pattern DATA_NAME = Pattern.compile(".*\\.(json|ya?ml)");
    private static final int MOST_ERROR_LINES = 30;

    private final OpaProgram opa;
    private final Path folder;
    private final Path work;
    private final Set<String> unsupported = new HashSet<>();

    /** {@code revision} goes in the manifest and {@code scope} in the signature; empty for none. */
    public record Options(String revision, @Nullable PrivateKey signingKey, String scope) {}

    /** {@code leftOut} has the files that look like data, and that OPA does not load. */
    @SuppressWarnings("ArrayRecordComponent") // Handed over without a copy, and never compared.
    public record Built(byte[] archive, List<String> entrypoints, List<String> files, List<String> leftOut) {}

    private BundleBuilder(OpaProgram opa, Path folder, Path work) {
        this.opa = opa;
        this.folder = folder;
        this.work = work;
    }

    /** Blocks. Throws {@link BadInputException}. What it gives has been loaded once, as a gateway would. */
    public static Built build(Path folder, Options options, Map<String, String> environment)
            throws InterruptedException {
        if (!Files.isDirectory(folder)) {
            throw new BadInputException(folder, "is not a folder; give the one that holds your .rego files");
        }
        OpaProgram opa = OpaProgram.onThePath(environment);
        try {
            Path work = Files.createTempDirectory("plangate-build");
            try {
                return new BundleBuilder(opa, folder, work).build(options);
            } finally {
                Disk.deleteTree(work);
            }
        } catch (IOException e) {
            throw BadInputException.cannot("build", folder, e);
        } catch (UncheckedIOException e) {
            throw BadInputException.cannot("build", folder, Objects.requireNonNull(e.getCause()));
        } catch (BundleException e) {
            throw new BadInputException(folder, "no bundle was made: " + e.getMessage());
        }
    }

    private Built build(Options options) throws IOException, InterruptedException {
        List<String> leftOut = survey();
        List<String> entrypoints = new ArrayList<>(OwnRules.ENTRYPOINTS);
        SortedMap<String, byte[]> files = Archive.unpack(compile(entrypoints, options.revision()));
        files.computeIfPresent(Bundle.PLAN, (name, plan) -> PlanOrder.of(plan));
        files.remove(Signatures.FILE);
        var unused = Bundle.load(Archive.pack(files), null, "");
        if (options.signingKey() != null) {
            files.put(Signatures.FILE, Signatures.sign(files, options.signingKey(), options.scope(), Instant.now()));
        }
        return new Built(Archive.pack(files), entrypoints, List.copyOf(files.keySet()), leftOut);
    }

    /** OPA passes over some files in silence, and a rule that is not there denies nothing. */
    private List<String> survey() throws IOException {
        Path root = folder.toRealPath();
        List<String> leftOut = new ArrayList<>();
        try (Stream<Path> all = Files.walk(root)) {
            for (Path file : all.sorted().toList()) {
                Path relative = root.relativize(file);
                String name = String.valueOf(file.getFileName());
                if (relative.toString().startsWith(".")) {
                    continue;
                }
                boolean loaded = name.endsWith(".rego") || Bundle.DATA_FILES.contains(name);
                if (Files.isSymbolicLink(file) && (loaded || Files.isDirectory(file))) {
                    throw new BadInputException(
                            folder.resolve(relative), "is a link, which OPA would leave out; put a copy there");
                }
                if (!loaded && DATA_NAME.matches(name)) {
                    leftOut.add(relative.toString());
                }
            }
        }
        return leftOut;
    }

    /** Drops from {@code entrypoints} the one that the rules do not define, if any. */
    private byte[] compile(List<String> entrypoints, String revision) throws IOException, InterruptedException {
        Path capabilities = Files.write(work.resolve("capabilities.json"), Json.bytes(capabilities()));
        Path output = work.resolve("bundle.tar.gz");
        while (!entrypoints.isEmpty()) {
            // Named from inside, the files are the same wherever the folder is.
            List<String> arguments = new ArrayList<>(List.of("build", "--bundle", ".", "--target=plan"));
            arguments.addAll(List.of("--ignore=*_test.rego", "--capabilities=" + capabilities, "--output=" + output));
            entrypoints.forEach(entrypoint -> arguments.add("--entrypoint=" + entrypoint));
            if (!revision.isEmpty()) {
                arguments.add("--revision=" + revision);
            }
            OpaProgram.Result result = run(arguments);
            if (result.succeeded()) {
                return BundleFiles.read(output);
            }
            if (!entrypoints.removeIf(name -> result.output().contains("\"" + name + "\" does not refer to"))) {
                throw new BundleException(explain(result.output()));
            }
        }
        throw new BundleException("no file defines deny or ask in `package " + OwnRules.PACKAGE + "`");
    }

    /** This OPA's own, less the builtins that the evaluator lacks. */
    private JsonNode capabilities() throws IOException, InterruptedException {
        OpaProgram.Result result = run(List.of("capabilities", "--current"));
        if (!result.succeeded()) {
            throw new BadInputException(opa.executable(), "failed: " + SafeText.excerpt(result.output()));
        }
        ObjectNode capabilities = (ObjectNode)
                Bundle.parse("the output of `opa capabilities`", result.output().getBytes(StandardCharsets.UTF_8));
        ArrayNode kept = Json.array();
        for (JsonNode builtin : capabilities.path("builtins")) {
            String name = builtin.path("name").asString("");
            if (COMPILED_AWAY.contains(name) || Builtins.named(name).isPresent()) {
                kept.add(builtin);
            } else {
                unsupported.add(name);
            }
        }
        return capabilities.set("builtins", kept);
    }

    private OpaProgram.Result run(List<String> arguments) throws IOException, InterruptedException {
        return opa.run(folder, work.resolve("opa.log"), arguments);
    }

    /** One line. OPA's indented lines only draw the place that the line before names. */
    private String explain(String output) {
        List<String> faults = new ArrayList<>();
        for (String line : output.lines().limit(MOST_ERROR_LINES).toList()) {
            if (!line.isBlank() && !Character.isWhitespace(line.charAt(0))) {
                Matcher function = UNDEFINED_FUNCTION.matcher(line);
                faults.add(
                        function.find() && unsupported.contains(function.group(1))
                                ? line + ", a builtin that the embedded evaluator does not have (run these rules on"
                                        + " an OPA server, with policy.opa)"
                                : line);
            }
        }
        return String.join("; ", faults).replaceFirst("^error: ", "").replace("occurred:; ", "occurred: ");
    }
}
