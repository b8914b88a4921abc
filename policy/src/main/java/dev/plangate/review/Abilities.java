package dev.plangate.review;

import dev.plangate.contract.ArgumentPath;
import dev.plangate.contract.Consequence;
import dev.plangate.contract.Contract;
import dev.plangate.contract.Role;
import dev.plangate.contract.Source;
import dev.plangate.contract.ToolDefinition;
import dev.plangate.review.text.Evidence;
import dev.plangate.review.text.Identifiers;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** What a tool can do, by its contract, its own words and its permissions. Each answer is the sign of it, or null. */
record Abilities(
        ToolDefinition definition, Contract contract, Consequence tier, TextCheck text, List<Permission> permissions) {

    private static final Set<String> STATEMENTS = Set.of("query", "sql", "statement", "statements");

    record Sign(String pointer, String evidence) {}

    /** Whether the tier is only the safe guess: inference then leaves a note for the admin. */
    static boolean isAssumed(Contract contract) {
        return contract.consequence() == Consequence.ACT
                && contract.sourceOf("consequence").compareTo(Source.INFERRED) >= 0
                && !contract.notes().isEmpty();
    }

    @Nullable
    Sign runsCommands() {
        Sign byArgument = first(argumentsOf(Role.COMMAND).filter(name -> !isStatement(name)));
        return either(permitted(Permission::runs), either(byArgument, described("runs_code")));
    }

    @Nullable
    Sign runsStatements() {
        return tier.isMutating() ? first(argumentsOf(Role.COMMAND).filter(this::isStatement)) : null;
    }

    private boolean isStatement(ArgumentPath name) {
        return contract.tiers().statements().contains(name)
                || !Collections.disjoint(STATEMENTS, Identifiers.words(name.toString()));
    }

    private @Nullable Sign first(Stream<ArgumentPath> names) {
        return names.findFirst().map(this::signOf).orElse(null);
    }

    /** A manifest that lists permissions is believed about what the tool touches. */
    @Nullable
    Sign touchesFiles() {
        return permissions.isEmpty()
                ? either(argument(Role.WRITE_PATH), argument(Role.READ_PATH))
                : permitted(Permission::touchesFiles);
    }

    @Nullable
    Sign readsPrivateData() {
        return permissions.isEmpty() ? argument(Role.READ_PATH) : permitted(Permission::readsPrivateData);
    }

    @Nullable
    Sign reachesHosts() {
        return either(permitted(Permission::reachesOut), argument(Role.URL));
    }

    @Nullable
    Sign sends() {
        Sign byArgument = tier.isMutating() ? either(argument(Role.RECIPIENT), argument(Role.URL)) : null;
        return either(permitted(Permission::sends), byArgument);
    }

    @Nullable
    Sign described(String fact) {
        String evidence = text.describes(fact);
        return evidence == null ? null : new Sign("/description", evidence);
    }

    /** The first argument of this role whose values the schema does not list. */
    @Nullable
    Sign argument(Role role) {
        return first(argumentsOf(role));
    }

    /** The same, if every call must give it and no pattern narrows it. */
    @Nullable
    Sign requiredArgument(Role role) {
        JsonNode required = definition.inputSchema().path("required");
        return argumentsOf(role)
                .findFirst()
                .filter(name -> !schemaOf(name).has("pattern")
                        && required.valueStream()
                                .anyMatch(item -> item.stringValue("")
                                        .equals(name.segments().get(0))))
                .map(this::signOf)
                .orElse(null);
    }

    /** A path argument that, left out, means the whole disk. */
    @Nullable
    Sign rootByDefault() {
        return Stream.concat(argumentsOf(Role.READ_PATH), argumentsOf(Role.WRITE_PATH))
                .filter(name ->
                        Breadth.isWholeDisk(schemaOf(name).path("default").stringValue("")))
                .findFirst()
                .map(name -> new Sign(signOf(name).pointer() + "/default", "its default is the root or a home folder"))
                .orElse(null);
    }

    private Stream<ArgumentPath> argumentsOf(Role role) {
        return contract.roles().entrySet().stream()
                .filter(entry -> entry.getValue() == role)
                .map(Map.Entry::getKey)
                .filter(name -> !schemaOf(name).has("enum") && !schemaOf(name).has("const"));
    }

    private JsonNode schemaOf(ArgumentPath name) {
        return definition.inputSchema().path("properties").path(name.segments().get(0));
    }

    private Sign signOf(ArgumentPath name) {
        Place place = Place.ROOT
                .child("inputSchema")
                .child("properties")
                .child(name.segments().get(0));
        return new Sign(place.pointer(), "the argument " + Evidence.name(name.toString()));
    }

    private @Nullable Sign permitted(Predicate<Permission> test) {
        return permissions.stream()
                .filter(test)
                .findFirst()
                .map(permission -> new Sign(permission.pointer(), "the permission " + Evidence.name(permission.text())))
                .orElse(null);
    }

    static @Nullable Sign either(@Nullable Sign first, @Nullable Sign second) {
        return first == null ? second : first;
    }
}
