package dev.plangate.console;

import dev.plangate.console.page.Banner;
import dev.plangate.console.page.Link;
import dev.plangate.identity.Person;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Where features attach themselves. No route can be added without saying whom it is for, and its handler runs only
 * after the person, their role and, for a form, the CSRF token have been checked. Filled before the first
 * request is routed.
 */
final class Mounts {
    private record Entry(int position, Link link, Predicate<Person> shownTo) {}

    private final Routes<Person> api = new Routes<>();
    private final Routes<Visit> pages = new Routes<>();
    private final List<Entry> navigation = new ArrayList<>();
    private final List<Function<Person, CompletableFuture<List<Banner>>>> banners = new ArrayList<>();

    /** Paths start with {@code /api/v1/}, and each must be in {@code openapi.json}. */
    Routes<Person> api(Audience audience) {
        return api.behind(audience::require);
    }

    Routes<Visit> pages(Audience audience) {
        return pages.behind(visit -> audience.require(visit.person()));
    }

    /** Links stand in the order of their positions. */
    void link(int position, Link link, Audience audience) {
        link(position, link, audience::includes);
    }

    void link(int position, Link link, Predicate<Person> shownTo) {
        navigation.add(new Entry(position, link, shownTo));
        navigation.sort(Comparator.comparingInt(Entry::position));
    }

    /** Asked for every page that is shown, and every few seconds while one is open. Must not block. */
    void banners(Function<Person, CompletableFuture<List<Banner>>> source) {
        banners.add(source);
    }

    Routes<Person> apiRoutes() {
        return api;
    }

    Routes<Visit> pageRoutes() {
        return pages;
    }

    List<Link> linksFor(Person person) {
        return navigation.stream()
                .filter(entry -> entry.shownTo().test(person))
                .map(Entry::link)
                .toList();
    }

    CompletableFuture<List<Banner>> bannersFor(Person person) {
        CompletableFuture<List<Banner>> all = CompletableFuture.completedFuture(List.of());
        for (var source : banners) {
            all = all.thenCombine(source.apply(person), (earlier, more) -> {
                List<Banner> both = new ArrayList<>(earlier);
                both.addAll(more);
                return both;
            });
        }
        return all;
    }
}
