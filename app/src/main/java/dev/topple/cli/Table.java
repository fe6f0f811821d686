package dev.topple.cli;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Strings;
import dev.topple.model.wire.Printable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Rows of text, printed in aligned columns. */
final class Table {
    private final List<List<String>> rows = new ArrayList<>();

    void add(String... cells) {
        rows.add(Stream.of(cells).map(Printable::of).toList());
    }

    void print(Terminal terminal) {
        int[] widths = IntStream.range(0, rows.isEmpty() ? 0 : rows.get(0).size())
                .map(column -> rows.stream()
                        .mapToInt(row -> row.get(column).length())
                        .max()
                        .orElse(0))
                .toArray();
        for (List<String> row : rows) {
            terminal.print(IntStream.range(0, row.size())
                    .mapToObj(column -> "  " + Strings.padEnd(row.get(column), widths[column], ' '))
                    .collect(joining())
                    .stripTrailing());
        }
    }
}
