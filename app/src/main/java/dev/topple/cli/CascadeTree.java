package dev.topple.cli;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Prints a cascade as a tree, with the rule on each hop. Long runs of one type are folded. */
final class CascadeTree {
    private static final int SHOWN_OF_A_TYPE = 5;

    /** One deleted entity. {@code from} is null for a root. */
    record Entry(String guid, @Nullable String from, String typeName, String name, String rule) {}

    private final ListMultimap<String, Entry> children = LinkedListMultimap.create();
    private final Map<String, Long> counts = new TreeMap<>();

    void add(Entry entry) {
        children.put(requireNonNullElse(entry.from(), ""), entry);
        counts.merge(entry.typeName(), 1L, Long::sum);
    }

    void print(Terminal terminal) {
        for (Entry root : children.get("")) {
            terminal.print(root.typeName() + " " + root.name());
            printBelow(root, "", terminal);
        }
        terminal.print("");
        terminal.print(children.size() + " entities: "
                + counts.entrySet().stream()
                        .map(count -> count.getValue() + " " + count.getKey())
                        .collect(joining(", ")));
    }

    private void printBelow(Entry parent, String indent, Terminal terminal) {
        List<List<Entry>> runs = List.copyOf(children.get(parent.guid()).stream()
                .collect(groupingBy(Entry::typeName, LinkedHashMap::new, Collectors.toList()))
                .values());
        for (List<Entry> run : runs) {
            boolean lastRun = run == runs.get(runs.size() - 1);
            int shown = run.size() > SHOWN_OF_A_TYPE + 1 ? SHOWN_OF_A_TYPE : run.size();
            for (int i = 0; i < shown; i++) {
                Entry entry = run.get(i);
                boolean last = lastRun && i == run.size() - 1;
                terminal.print(indent + (last ? "└─ " : "├─ ") + entry.typeName() + " " + entry.name() + "  ("
                        + entry.rule() + ")");
                printBelow(entry, indent + (last ? "   " : "│  "), terminal);
            }
            if (shown < run.size()) {
                terminal.print(indent + (lastRun ? "└─ " : "├─ ") + "… " + (run.size() - shown) + " more "
                        + run.get(0).typeName());
            }
        }
    }
}
