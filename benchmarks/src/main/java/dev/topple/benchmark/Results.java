package dev.topple.benchmark;

import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.math.Quantiles;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/** The measurements of every round, by row, printed as a Markdown table of medians and ranges. */
final class Results {
    /**
     * One line of the table: a figure against a reference, and the bound on their ratio.
     *
     * @param unit a format for either figure
     */
    record Row(String work, String unit, String reference, double target, boolean atLeast) {}

    private record Sample(double figure, double reference) {
        double ratio() {
            return figure / reference;
        }
    }

    private final ListMultimap<Row, Sample> samples = LinkedListMultimap.create();
    private final List<String> notes = new ArrayList<>();

    void add(Row row, double figure, double reference) {
        samples.put(row, new Sample(figure, reference));
        System.err.println(format(
                "%s: " + row.unit() + " against " + row.unit() + ", %.2f",
                row.work(),
                figure,
                reference,
                figure / reference));
    }

    /** Topple's median figure in a row. */
    double figure(Row row) {
        return median(row, Sample::figure);
    }

    void note(String pattern, Object... values) {
        notes.add(format(pattern, values));
    }

    void print(PrintStream out) {
        out.println("| Work | Topple | Against | Ratio (range) | Target | |");
        out.println("|---|---|---|---|---|---|");
        for (Row row : samples.keySet()) {
            double ratio = median(row, Sample::ratio);
            DoubleSummaryStatistics range =
                    samples.get(row).stream().mapToDouble(Sample::ratio).summaryStatistics();
            out.println(format(
                    "| %s | " + row.unit() + " | %s, " + row.unit() + " | %.2f (%.2f to %.2f) | %s %s | %s |",
                    row.work(),
                    figure(row),
                    row.reference(),
                    median(row, Sample::reference),
                    ratio,
                    range.getMin(),
                    range.getMax(),
                    row.atLeast() ? "at least" : "at most",
                    row.target(),
                    (row.atLeast() ? ratio >= row.target() : ratio <= row.target()) ? "met" : "**missed**"));
        }
        out.println();
        notes.forEach(out::println);
    }

    private double median(Row row, ToDoubleFunction<Sample> of) {
        return Quantiles.median()
                .compute(samples.get(row).stream().mapToDouble(of).toArray());
    }

    @SuppressWarnings("AnnotateFormatMethod") // Its patterns are put together from the rows' units.
    private static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }
}
