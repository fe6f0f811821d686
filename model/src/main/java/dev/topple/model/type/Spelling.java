package dev.topple.model.type;

import com.google.common.base.Ascii;
import com.google.common.collect.Range;
import java.util.Collection;
import java.util.Comparator;
import java.util.Optional;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Suggestions for error messages. */
public final class Spelling {
    private static final LevenshteinDistance DISTANCE = new LevenshteinDistance(3);

    private Spelling() {}

    /** As in {@code no type 'hive_tabel'. Did you mean 'hive_table'?} */
    public static String unknown(String what, String given, Collection<String> known) {
        return "no " + what + " '" + Ascii.truncate(given, 200, "...") + "'."
                + closest(given, known, 3)
                        .map(closest -> " Did you mean '" + closest + "'?")
                        .orElse("");
    }

    /** The known word that is nearest, if it is within a few edits, three at most. */
    public static Optional<String> closest(String given, Collection<String> known, int edits) {
        return known.stream()
                .filter(candidate -> Range.closed(0, edits).contains(DISTANCE.apply(given, candidate)))
                .min(Comparator.comparing((String candidate) -> DISTANCE.apply(given, candidate))
                        .thenComparing(candidate -> candidate));
    }
}
