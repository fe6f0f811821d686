package dev.topple.model.type;

import com.google.common.base.Ascii;
import java.util.Collection;
import java.util.Comparator;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Suggestions for error messages. */
public final class Spelling {
    private static final LevenshteinDistance DISTANCE = new LevenshteinDistance(3);

    private Spelling() {}

    /** As in {@code no type 'hive_tabel'. Did you mean 'hive_table'?} */
    public static String unknown(String what, String given, Collection<String> known) {
        return "no " + what + " '" + Ascii.truncate(given, 200, "...") + "'."
                + known.stream()
                        .filter(candidate -> DISTANCE.apply(given, candidate) >= 0)
                        .min(Comparator.comparing(candidate -> DISTANCE.apply(given, candidate)))
                        .map(closest -> " Did you mean '" + closest + "'?")
                        .orElse("");
    }
}
