package dev.plangate.grant;

import dev.plangate.contract.Tool;
import dev.plangate.document.Field;
import dev.plangate.document.Json;
import dev.plangate.facts.EgressPattern;
import dev.plangate.facts.Facts;
import dev.plangate.facts.PathContext;
import dev.plangate.facts.PathReader;
import dev.plangate.facts.UrlReading;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * {@code policy.deny}, with letter case and Unicode form folded away.
 *
 * @param targets the denied paths and hosts as Rego sees them; the same for every agent and tool
 */
record DenyLists(JsonNode targets, List<Glob> paths, List<EgressPattern> egress, List<ServerPattern> tools) {

    static DenyLists read(Field deny, PathContext here) {
        deny.allowOnly("paths", "egress", "tools");
        List<Glob> anyPath = new ArrayList<>();
        ObjectNode targets = readPaths(deny.get("paths").list(Placeholder::refuseIn), here, anyPath);
        List<EgressPattern> egress = deny.get("egress").list(host -> EgressPattern.read(Placeholder.refuseIn(host)));
        ArrayNode hosts = targets.putArray("egress");
        for (EgressPattern pattern : egress) {
            ObjectNode host = HostPattern.toJson(pattern).put("rule", rule("egress", hosts.size()));
            hosts.add(pattern.port() == null ? host.put("ports", "any") : host);
        }
        return new DenyLists(
                targets,
                List.copyOf(anyPath),
                egress,
                deny.get("tools")
                        .list(tool ->
                                ServerPattern.read(Placeholder.refuseIn(tool)).folded()));
    }

    /** Besides each pattern's own shapes there is their union, which is all that an allowed call is tested against. */
    private static ObjectNode readPaths(List<Field> fields, PathContext here, List<Glob> anyPath) {
        ArrayNode entries = Json.array();
        List<Glob> anyFolder = new ArrayList<>();
        for (Field field : fields) {
            List<Glob> covers = PathPattern.read(field, here).spellings().stream()
                    .map(glob -> glob.mapLiterals(PathReader::fold))
                    .toList();
            List<Glob> folders = covers.stream()
                    .flatMap(glob -> PathPattern.foldersAbove(glob).stream())
                    .toList();
            entries.add(Json.object()
                    .put("rule", rule("paths", entries.size()))
                    .put("written", field.text())
                    .set("covers", Shapes.of(covers))
                    .set("folders", Shapes.of(folders)));
            anyPath.addAll(covers);
            anyFolder.addAll(folders);
        }
        return Json.object()
                .set("paths", entries)
                .set("any_path", Shapes.of(anyPath))
                .set("any_folder", Shapes.of(anyFolder));
    }

    /** For lists; a request is held against the same patterns in Rego. */
    boolean reaches(Facts facts) {
        return facts.paths().stream()
                        .flatMap(fact -> fact.readings().stream())
                        .anyMatch(reading -> Glob.anyMatches(paths, reading.folded()))
                || facts.urls().stream()
                        .flatMap(fact -> fact.readings().stream())
                        .anyMatch(this::reaches);
    }

    boolean reaches(UrlReading url) {
        return egress.stream().anyMatch(host -> host.denies(url));
    }

    /** The entries that deny this tool, as Rego sees them. */
    ArrayNode entriesFor(Tool tool) {
        return entries(tool.server(), name -> name.matches(PathReader.fold(tool.name())));
    }

    /** The entries that deny every tool of this server, and with them all else that it offers. */
    ArrayNode entriesForAllOf(String server) {
        return entries(server, Glob::matchesAll);
    }

    private ArrayNode entries(String server, Predicate<Glob> covers) {
        ArrayNode entries = Json.array();
        for (int i = 0; i < tools.size(); i++) {
            ServerPattern pattern = tools.get(i);
            if (pattern.server().matches(PathReader.fold(server)) && covers.test(pattern.name())) {
                entries.addObject()
                        .put("rule", rule("tools", i))
                        .put("written", pattern.place().text());
            }
        }
        return entries;
    }

    static String rule(String list, int index) {
        return "policy.deny." + list + "[" + index + "]";
    }
}
