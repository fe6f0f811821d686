package dev.topple.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.topple.api.Hop;
import dev.topple.api.Outline;
import dev.topple.api.Tree;
import dev.topple.api.Window;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CascadeTreeTest {
    private static final int MANY = 100_000;

    @Test
    void foldsAWideFanAndSaysWhatIsBelowIt() {
        Stream<Hop> tables = IntStream.range(0, MANY / 2)
                .boxed()
                .flatMap(i -> Stream.of(hop("column", "c" + i, "t" + i), hop("table", "t" + i, "d")));
        Tree tree =
                new Tree(Stream.concat(tables, Stream.of(hop("db", "d", null))).iterator());

        assertThat(lines(tree))
                .hasSize(14)
                .contains(
                        "└─ … 49995 more table, with 49995 below", "100001 entities: 50000 column, 1 db, 50000 table");
        assertThat(tree.outline(new Window("d", "table", 49_998, 5, 1, false))
                        .groups()
                        .get(0)
                        .branches())
                .extracting(
                        branch -> branch.entity().name(),
                        Outline.Branch::size,
                        branch -> branch.groups().get(0).branches().size())
                .containsExactly(tuple("t9998", 2, 0), tuple("t9999", 2, 0));
    }

    @Test
    void boundsTheDepthOfALongChain() {
        Tree chain = new Tree(IntStream.range(0, MANY)
                .mapToObj(i -> hop("step", "s" + i, i == MANY - 1 ? null : "s" + (i + 1)))
                .iterator());

        assertThat(lines(chain)).hasSize(15).anyMatch(line -> line.endsWith("… 1 step, with 99987 below"));
    }

    @Test
    void boundsTheLinesOfABushyTree() {
        Tree bush = new Tree(IntStream.range(0, MANY)
                .map(i -> MANY - 1 - i)
                .mapToObj(i -> hop("twig", "n" + i, i == 0 ? null : "n" + (i - 1) / 4))
                .iterator());

        assertThat(lines(bush)).hasSizeBetween(300, 610);
    }

    private static Hop hop(String type, String name, String from) {
        return new Hop(name, type, name, "owned", null, from);
    }

    private static List<String> lines(Tree tree) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        CascadeTree.print(
                tree.outline(Window.OVERVIEW), new Terminal(InputStream.nullInputStream(), out, System.err, Map.of()));
        return out.toString(UTF_8).lines().toList();
    }
}
