package dev.topple.settings;

import com.google.common.base.Splitter;
import java.nio.file.Path;
import java.util.List;

/**
 * A value that someone gave for a key.
 *
 * @param texts one, unless it was written as a list
 * @param where the file, variable or option that gave it
 * @param folder against which a relative path is resolved
 * @param splitAtCommas true where a list cannot be written in another way
 */
record Given(String key, List<String> texts, String where, Path folder, boolean splitAtCommas) {
    static Given flat(String key, String text, String where) {
        return new Given(key, List.of(text.strip()), where, Path.of(""), true);
    }

    List<String> elements() {
        return splitAtCommas ? Splitter.on(',').trimResults().omitEmptyStrings().splitToList(texts.get(0)) : texts;
    }

    @Override
    public String toString() {
        return key + " in " + where;
    }
}
