package dev.topple.cli;

import static java.util.stream.Collectors.joining;

import dev.topple.api.Hop;
import dev.topple.api.Outline;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Prints a cascade as a tree, with the rule on each hop. The outline bounds its depth and its lines. */
final class CascadeTree {
    private CascadeTree() {}

    static void print(Outline outline, Terminal terminal) {
        for (Outline.Group roots : outline.groups()) {
            for (Outline.Branch root : roots.branches()) {
                terminal.print(root.entity().typeName() + " " + root.entity().name());
                printBelow(root.groups(), "", terminal);
            }
            folded(roots).ifPresent(terminal::print);
        }
        terminal.print("");
        terminal.print(outline.size() + (outline.size() == 1 ? " entity: " : " entities: ") + counts(outline.counts()));
    }

    /** As in {@code 2 hive_table, 7 hive_column}. */
    static String counts(Map<String, ? extends Number> counts) {
        return counts.entrySet().stream()
                .map(count -> count.getValue() + " " + count.getKey())
                .collect(joining(", "));
    }

    static String label(Hop hop) {
        return hop.typeName() + " " + hop.name() + "  (" + hop.rule() + ")";
    }

    private static void printBelow(List<Outline.Group> groups, String indent, Terminal terminal) {
        List<Map.Entry<String, List<Outline.Group>>> lines = new ArrayList<>();
        for (Outline.Group group : groups) {
            group.branches().forEach(branch -> lines.add(Map.entry(label(branch.entity()), branch.groups())));
            folded(group).ifPresent(line -> lines.add(Map.entry(line, List.of())));
        }
        for (int i = 0; i < lines.size(); i++) {
            boolean last = i == lines.size() - 1;
            terminal.print(indent + (last ? "└─ " : "├─ ") + lines.get(i).getKey());
            printBelow(lines.get(i).getValue(), indent + (last ? "   " : "│  "), terminal);
        }
    }

    private static Optional<String> folded(Outline.Group group) {
        int hidden = group.count() - group.branches().size();
        int below = group.size()
                - group.branches().stream().mapToInt(Outline.Branch::size).sum()
                - hidden;
        return hidden == 0
                ? Optional.empty()
                : Optional.of("… " + hidden + (group.branches().isEmpty() ? " " : " more ") + group.typeName()
                        + (below == 0 ? "" : ", with " + below + " below"));
    }
}
