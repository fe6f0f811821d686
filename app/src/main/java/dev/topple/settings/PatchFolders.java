package dev.topple.settings;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads the {@code patches} setting. A list replaces the one before it, so {@code [mine]} alone would turn off every
 * shipped rule. It must therefore say which is meant: {@code [shipped, mine]} or {@code [no-shipped, mine]}.
 */
public final class PatchFolders {
    private static final String SHIPPED = "shipped";
    private static final String NO_SHIPPED = "no-shipped";

    private PatchFolders() {}

    /**
     * The configured folders, and then the added ones.
     *
     * @param shipped the folder that comes with Topple, which a list may also name by its path. Null if it is not known.
     */
    public static List<Path> of(Settings settings, @Nullable Path shipped, List<Path> added) {
        Given given = settings.given(Setting.PATCHES);
        List<String> entries = given == null ? List.of() : given.elements();
        String subject = "Cannot use " + (given == null ? "settings with no 'patches'" : given) + ": ";
        List<Path> paths = settings.paths(Setting.PATCHES);
        List<Path> folders = new ArrayList<>();
        for (int i = 0; i < entries.size(); i++) {
            String entry = entries.get(i);
            if (!entry.equals(SHIPPED) && !entry.equals(NO_SHIPPED)) {
                folders.add(paths.get(i));
            } else if (Files.isDirectory(paths.get(i))) {
                throw new SettingsException(subject + "'" + entry + "' is a reserved word, and also the folder "
                        + paths.get(i) + ". Write './" + entry + "' for the folder, or rename it.");
            } else if (entry.equals(SHIPPED)) {
                if (shipped == null) {
                    throw new SettingsException(subject + "Topple does not know where its shipped patches are."
                            + " Start it with its launcher, or list their folder by its path.");
                }
                folders.add(shipped);
            }
        }
        boolean declined = entries.contains(NO_SHIPPED);
        if (declined && entries.contains(SHIPPED)) {
            throw new SettingsException(
                    subject + "it has both '" + SHIPPED + "' and '" + NO_SHIPPED + "'. Remove one.");
        }
        folders.addAll(added);
        if (shipped != null && !declined && folders.stream().noneMatch(folder -> isSame(folder, shipped))) {
            throw new SettingsException(subject + "it leaves out the shipped patches, which hold every rule but"
                    + " ownership. To keep them, write " + spell(SHIPPED, entries, given)
                    + ". To do without them, write "
                    + spell(NO_SHIPPED, entries, given) + ".");
        }
        return folders;
    }

    /** The list with a word put first, as the user would type it where it came from. */
    private static String spell(String word, List<String> entries, @Nullable Given given) {
        List<String> list = new ArrayList<>(List.of(word));
        list.addAll(entries);
        return given != null && given.splitAtCommas() ? String.join(",", list) : list.toString();
    }

    private static boolean isSame(Path folder, Path other) {
        try {
            return Files.isSameFile(folder, other);
        } catch (IOException e) {
            return false;
        }
    }
}
