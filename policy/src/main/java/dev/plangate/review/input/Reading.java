package dev.plangate.review.input;

import dev.plangate.contract.Contracts;
import dev.plangate.contract.DeclaredContracts;
import dev.plangate.document.BadInputException;
import dev.plangate.document.Field;
import dev.plangate.document.InvalidFieldException;
import dev.plangate.document.Json;
import dev.plangate.document.Pointers;
import dev.plangate.review.ListedTool;
import dev.plangate.review.Review;
import dev.plangate.review.Reviewer;
import dev.plangate.review.report.Report;
import dev.plangate.review.text.Evidence;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/** Reviews the parts of one input, each on its own. */
final class Reading {
    private final Path file;
    private final Tree tree;
    private final List<Review> reviews = new ArrayList<>();
    private final List<Report.Fault> errors = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();

    Reading(Path file, Tree tree) {
        this.file = file;
        this.tree = tree;
    }

    void tools(String list, Reviewer reviewer, DeclaredContracts declared, boolean mayBeManifest) {
        tools(items(list), reviewer, declared, mayBeManifest);
    }

    void tools(List<String> pointers, Reviewer reviewer, DeclaredContracts declared, boolean mayBeManifest) {
        Map<String, Long> uses = pointers.stream().collect(Collectors.groupingBy(this::nameAt, Collectors.counting()));
        Map<String, ListedTool> tools = new LinkedHashMap<>();
        for (int i = 0; i < pointers.size(); i++) {
            String pointer = pointers.get(i);
            String name = nameAt(pointer);
            String subject = name.isBlank() ? "tool number " + (i + 1) : "the tool \"" + Evidence.name(name) + "\"";
            attempt(pointer, subject, json -> {
                if (!name.isBlank() && uses.getOrDefault(name, 0L) > 1) {
                    throw Field.root(json).get("name").error("duplicate tool name; give each tool its own");
                }
                if (size(json) > ReviewInput.MAX_TOOL_BYTES) {
                    throw Field.root(json)
                            .error("it is larger than the limit of " + (ReviewInput.MAX_TOOL_BYTES >> 20) + " MiB");
                }
                tools.put(pointer, ListedTool.read(json, mayBeManifest));
            });
        }
        Contracts contracts = Contracts.forServer(
                reviewer.server(),
                declared,
                tools.values().stream().map(ListedTool::definition).toList());
        tools.forEach((pointer, tool) -> add(pointer, reviewer.tool(tool, contracts.of(tool.definition()))));
    }

    /** The instructions and prompts of the object at this pointer. */
    void texts(String base, Reviewer reviewer) {
        String instructions =
                expect(base + "/instructions", JsonNode::isString, "text").stringValue("");
        if (!instructions.isEmpty()) {
            add(base, reviewer.instructions(instructions));
        }
        Set<String> names = new HashSet<>();
        for (String pointer : items(base + "/prompts")) {
            review(pointer, "the prompt \"" + Evidence.name(nameAt(pointer)) + "\"", json -> {
                Field name = Field.root(json).get("name");
                // The result of prompts/get has no name.
                if (!json.has("messages") && !names.add(name.text())) {
                    throw name.error("duplicate prompt name; give each prompt its own");
                }
                return reviewer.prompt(json);
            });
        }
    }

    void presentation(String pointer, Reviewer reviewer) {
        ObjectNode own = Json.object();
        tree.root().at(pointer).properties().forEach(member -> own.set(member.getKey(), member.getValue()));
        add(pointer, reviewer.presentation(own.without(List.of("tools", "prompts", "instructions"))));
    }

    void hostEntries(String pointer) {
        JsonNode servers = expect(pointer, JsonNode::isObject, "a mapping of servers by name");
        requireFew(servers);
        for (String name : servers.propertyNames()) {
            review(
                    Pointers.child(pointer, name),
                    "the server \"" + Evidence.name(name) + "\"",
                    Reviewer.of(name)::hostEntry);
        }
        if (!servers.propertyNames().isEmpty() && notes.isEmpty()) {
            note("no server was started, so their tools were not reviewed");
        }
    }

    void note(String sentence) {
        notes.add(sentence);
    }

    Report report() {
        tree.flaws().forEach((pointer, cause) -> errors.add(new Report.Fault(lineOf(pointer), cause)));
        errors.sort(Comparator.comparingInt(Report.Fault::line));
        return new Report(file.toString(), List.copyOf(reviews), List.copyOf(errors), List.copyOf(notes), List.of());
    }

    private void review(String pointer, String subject, Function<JsonNode, Review> review) {
        attempt(pointer, subject, json -> add(pointer, review.apply(json)));
    }

    private void attempt(String pointer, String subject, Consumer<JsonNode> work) {
        // The pointers under this one sort between its slash and the next character.
        Map<String, String> inside = tree.flaws().subMap(pointer + "/", pointer + "0");
        if (!inside.isEmpty()) {
            Map.Entry<String, String> first = inside.entrySet().iterator().next();
            errors.add(new Report.Fault(lineOf(first.getKey()), subject + ": " + first.getValue()));
            inside.clear();
            return;
        }
        try {
            work.accept(tree.root().at(pointer));
        } catch (InvalidFieldException e) {
            errors.add(new Report.Fault(lineOf(pointer + e.pointer()), subject + ": " + Evidence.name(e.getMessage())));
        }
    }

    private void add(String pointer, Review review) {
        reviews.add(review.withFindings(finding -> finding.atLine(lineOf(pointer + finding.pointer()))));
    }

    private List<String> items(String pointer) {
        JsonNode list = expect(pointer, JsonNode::isArray, "a list");
        requireFew(list);
        return IntStream.range(0, list.size()).mapToObj(i -> pointer + "/" + i).toList();
    }

    /** A part of another shape cannot be read, so it is an error, and then counts as absent. */
    private JsonNode expect(String pointer, Predicate<JsonNode> shape, String expected) {
        JsonNode part = tree.root().at(pointer);
        if (shape.test(part) || part.isMissingNode() || part.isNull()) {
            return part;
        }
        String key = pointer.substring(pointer.lastIndexOf('/') + 1);
        errors.add(new Report.Fault(lineOf(pointer), key + ": expected " + expected));
        return MissingNode.getInstance();
    }

    private void requireFew(JsonNode list) {
        if (list.size() > ReviewInput.MAX_TOOLS) {
            throw new BadInputException(
                    file,
                    "a list has " + list.size() + " entries, more than the limit of " + ReviewInput.MAX_TOOLS
                            + "; review it in parts");
        }
    }

    /** In characters, about as it would be written without white space. */
    private static long size(JsonNode node) {
        if (node.isString()) {
            return node.stringValue().length() + 3L;
        }
        long size = 2;
        if (node.isArray()) {
            for (JsonNode child : node) {
                size += size(child);
            }
        }
        for (Map.Entry<String, JsonNode> member : node.properties()) {
            size += member.getKey().length() + 3 + size(member.getValue());
        }
        return size;
    }

    private String nameAt(String pointer) {
        return tree.root().at(pointer).path("name").stringValue("");
    }

    private int lineOf(String pointer) {
        return tree.lines().applyAsInt(pointer);
    }
}
