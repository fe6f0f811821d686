package dev.topple.api;

import static java.util.stream.Collectors.groupingBy;

import dev.topple.api.Twig.Kind;
import dev.topple.api.Twig.Run;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A plan or a cascade, indexed so that showing a part costs no more than that part. It does not change once it is built. */
public final class Tree {
    /** The most that a window shows of one group, or of the flat list. */
    public static final int MAX_SHOWN = 10_000;

    private static final int MAX_NESTED = 300;

    private final List<Twig> twigs = new ArrayList<>();
    /** Those that have children, by guid. */
    private final List<Twig> parents = new ArrayList<>();

    private final Map<String, Integer> counts = new TreeMap<>();
    private final List<Run> roots;
    private long bytes;

    /** Each hop must come before the one that led to it. If that one is missing, as in an unfinished walk, it shows as a root. */
    public Tree(Iterator<Hop> childrenFirst) {
        this(childrenFirst, bytes -> {});
    }

    /** Tells {@code growth} the bytes that each hop adds. That may throw, to give up. */
    public Tree(Iterator<Hop> childrenFirst, LongConsumer growth) {
        Map<@Nullable String, List<Twig>> waiting = new LinkedHashMap<>();
        Map<Kind, Kind> kinds = new HashMap<>();
        childrenFirst.forEachRemaining(hop -> {
            List<Twig> children = waiting.remove(hop.guid());
            Kind kind = kinds.computeIfAbsent(new Kind(hop.typeName(), hop.rule(), hop.via()), first -> first);
            Twig twig = new Twig(hop.guid(), hop.name(), kind, children == null ? List.of() : runs(children));
            growth.accept(twig.bytes());
            bytes += twig.bytes();
            if (children != null) {
                parents.add(twig);
            }
            waiting.computeIfAbsent(hop.from(), unused -> new ArrayList<>()).add(twig);
            twigs.add(twig);
            counts.merge(hop.typeName(), 1, Integer::sum);
        });
        parents.sort(Twig.BY_GUID);
        waiting.forEach((missing, children) -> {
            if (missing != null) {
                // They show as roots, and still say what led to them.
                bytes += Twig.unknown(missing, runs(children)).bytes();
            }
        });
        roots = runs(waiting.values().stream().flatMap(List::stream).toList());
    }

    private static List<Run> runs(List<Twig> siblings) {
        List<Run> runs = new ArrayList<>();
        siblings.stream()
                .collect(groupingBy(twig -> twig.kind.typeName(), LinkedHashMap::new, Collectors.toList()))
                .forEach((typeName, run) -> runs.add(new Run(
                        typeName,
                        run.stream().mapToInt(twig -> twig.size).sum(),
                        run.stream().sorted(Twig.BY_NAME).toList())));
        return List.copyOf(runs);
    }

    public int size() {
        return twigs.size();
    }

    /** About what it takes on the heap. */
    public long bytes() {
        return bytes;
    }

    public Outline outline(Window window) {
        return outline(window, Long.MAX_VALUE);
    }

    /** Throws an {@link ApiException} if the entities in the window take more than {@code maxBytes} of the tree. */
    public Outline outline(Window window, long maxBytes) {
        Opening opening = new Opening(window, maxBytes);
        if (window.flat()) {
            return new Outline(
                    size(),
                    counts,
                    List.of(),
                    slice(twigs, window.offset(), window.limit()).stream()
                            .map(opening::show)
                            .toList());
        }
        List<Outline.Group> groups = new ArrayList<>();
        for (Run run : window.parent() == null ? roots : childrenOf(window.parent())) {
            if (window.childType() == null || window.childType().equals(run.typeName())) {
                opening.open(slice(run.twigs(), window.offset(), window.limit()), addGroup(run, groups), 1);
            }
        }
        opening.finish();
        return new Outline(size(), counts, groups, List.of());
    }

    private List<Run> childrenOf(String guid) {
        int place = Collections.binarySearch(parents, Twig.unknown(guid, List.of()), Twig.BY_GUID);
        return place < 0 ? List.of() : parents.get(place).runs;
    }

    /** Returns the new group's list of branches, to be filled. */
    private static List<Outline.Branch> addGroup(Run run, List<Outline.Group> groups) {
        List<Outline.Branch> branches = new ArrayList<>();
        groups.add(new Outline.Group(run.typeName(), run.twigs().size(), run.size(), branches));
        return branches;
    }

    /** Groups are opened level by level while the budget lasts, so that one deep branch cannot use it up. */
    private static final class Opening {
        private final Window window;
        private final Deque<Runnable> unopened = new ArrayDeque<>();
        private int nestedLeft = MAX_NESTED;
        private long bytesLeft;

        Opening(Window window, long maxBytes) {
            this.window = window;
            bytesLeft = maxBytes;
        }

        void open(List<Twig> twigs, List<Outline.Branch> into, int level) {
            for (Twig twig : twigs) {
                List<Outline.Group> groups = new ArrayList<>();
                into.add(new Outline.Branch(show(twig), twig.size, groups));
                for (Run run : twig.runs) {
                    List<Outline.Branch> branches = addGroup(run, groups);
                    if (level < Math.min(window.depth(), Window.MAX_DEPTH)) {
                        unopened.add(() -> {
                            List<Twig> shown = slice(run.twigs(), 0, Math.min(window.limit(), nestedLeft));
                            nestedLeft -= shown.size();
                            open(shown, branches, level + 1);
                        });
                    }
                }
            }
        }

        void finish() {
            while (!unopened.isEmpty()) {
                unopened.poll().run();
            }
        }

        Hop show(Twig twig) {
            bytesLeft -= twig.bytes();
            if (bytesLeft < 0) {
                throw new ApiException(
                        ApiException.BAD_REQUEST,
                        "Cannot show so many entities at once on this heap. Ask for fewer with 'limit'.");
            }
            return twig.hop();
        }
    }

    private static <T> List<T> slice(List<T> all, int offset, int limit) {
        long end = (long) offset + Math.min(limit, MAX_SHOWN);
        return all.subList(Math.min(offset, all.size()), (int) Math.min(end, all.size()));
    }
}
