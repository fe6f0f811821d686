package dev.topple.api;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;

/** A plan or a cascade, indexed so that showing a part costs no more than that part. It does not change once it is built. */
public final class Tree {
    private static final int MAX_NESTED = 300;

    private record Twig(Hop hop, int size, List<Run> runs) {}

    private record Run(String typeName, int size, List<Twig> twigs) {}

    private final List<Hop> hops = new ArrayList<>();
    private final Map<String, List<Run>> parents = new HashMap<>();
    private final Map<String, Integer> counts = new TreeMap<>();
    private final List<Run> roots;

    /** Each hop must come before the one that led to it. If that one is missing, as in an unfinished walk, it shows as a root. */
    public Tree(Iterator<Hop> childrenFirst) {
        Map<String, List<Twig>> waiting = new LinkedHashMap<>();
        childrenFirst.forEachRemaining(hop -> {
            List<Twig> children = waiting.remove(hop.guid());
            List<Run> runs = children == null ? List.of() : runs(children);
            if (children != null) {
                parents.put(hop.guid(), runs);
            }
            waiting.computeIfAbsent(requireNonNullElse(hop.from(), ""), unused -> new ArrayList<>())
                    .add(new Twig(hop, 1 + runs.stream().mapToInt(Run::size).sum(), runs));
            hops.add(hop);
            counts.merge(hop.typeName(), 1, Integer::sum);
        });
        roots = runs(waiting.values().stream().flatMap(List::stream).toList());
    }

    private static List<Run> runs(List<Twig> twigs) {
        return twigs.stream()
                .collect(groupingBy(twig -> twig.hop().typeName(), LinkedHashMap::new, Collectors.toList()))
                .entrySet()
                .stream()
                .map(run -> new Run(
                        run.getKey(),
                        run.getValue().stream().mapToInt(Twig::size).sum(),
                        run.getValue().stream()
                                .sorted(Comparator.comparing(twig -> twig.hop().name()))
                                .toList()))
                .toList();
    }

    public int size() {
        return hops.size();
    }

    public Outline outline(Window window) {
        if (window.flat()) {
            return new Outline(size(), counts, List.of(), slice(hops, window.offset(), window.limit()));
        }
        List<Run> top = window.parent() == null ? roots : parents.getOrDefault(window.parent(), List.of());
        List<Outline.Group> groups = new ArrayList<>();
        Deque<Runnable> unopened = new ArrayDeque<>();
        AtomicInteger budget = new AtomicInteger(MAX_NESTED);
        for (Run run : top) {
            if (window.childType() == null || window.childType().equals(run.typeName())) {
                List<Outline.Branch> branches = new ArrayList<>();
                groups.add(new Outline.Group(run.typeName(), run.twigs().size(), run.size(), branches));
                open(
                        slice(run.twigs(), window.offset(), window.limit()),
                        branches,
                        1,
                        new Opening(window, unopened, budget));
            }
        }
        while (!unopened.isEmpty()) {
            unopened.poll().run();
        }
        return new Outline(size(), counts, groups, List.of());
    }

    /** Groups are opened level by level while the budget lasts, so that one deep branch cannot use it up. */
    private record Opening(Window window, Deque<Runnable> unopened, AtomicInteger budget) {}

    private static void open(List<Twig> twigs, List<Outline.Branch> into, int level, Opening opening) {
        for (Twig twig : twigs) {
            List<Outline.Group> groups = new ArrayList<>();
            into.add(new Outline.Branch(twig.hop(), twig.size(), groups));
            for (Run run : twig.runs()) {
                List<Outline.Branch> branches = new ArrayList<>();
                groups.add(new Outline.Group(run.typeName(), run.twigs().size(), run.size(), branches));
                if (level < Math.min(opening.window().depth(), Window.MAX_DEPTH)) {
                    opening.unopened().add(() -> {
                        List<Twig> shown = slice(
                                run.twigs(),
                                0,
                                Math.min(
                                        opening.window().limit(),
                                        opening.budget().get()));
                        opening.budget().addAndGet(-shown.size());
                        open(shown, branches, level + 1, opening);
                    });
                }
            }
        }
    }

    private static <T> List<T> slice(List<T> all, int offset, int limit) {
        return all.subList(Math.min(offset, all.size()), (int) Math.min((long) offset + limit, all.size()));
    }
}
