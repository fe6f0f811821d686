package dev.topple.model.type;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An {@code autoComputeFormat} such as <code>{schema.name}.{name}@{schema.instance.name}</code>.
 *
 * @param literals the text before each slot, and after the last
 */
public record NameFormat(List<String> slots, List<String> literals) {
    private static final Pattern SLOT = Pattern.compile("\\{([^{}]+)}");

    public static NameFormat of(String format) {
        return new NameFormat(
                SLOT.matcher(format).results().map(slot -> slot.group(1)).toList(), List.of(SLOT.split(format, -1)));
    }

    public String fill(Map<String, String> values) {
        StringBuilder name = new StringBuilder(literals.get(0));
        for (int i = 0; i < slots.size(); i++) {
            name.append(values.get(slots.get(i))).append(literals.get(i + 1));
        }
        return name.toString();
    }

    /**
     * Takes a name apart. Slots whose value is known are matched as text, so they may hold the format's own separators.
     *
     * @return null if the name does not fit
     */
    public @Nullable Map<String, String> parse(String name, Map<String, String> known) {
        List<String> open = new ArrayList<>();
        List<String> fixed = new ArrayList<>();
        StringBuilder text = new StringBuilder(literals.get(0));
        for (int i = 0; i < slots.size(); i++) {
            String value = known.get(slots.get(i));
            if (value == null) {
                open.add(slots.get(i));
                fixed.add(text.toString());
                text.setLength(0);
            } else {
                text.append(value);
            }
            text.append(literals.get(i + 1));
        }
        fixed.add(text.toString());

        Map<String, String> values = new HashMap<>(known);
        int start = fixed.get(0).length();
        for (int i = 0; i < open.size(); i++) {
            String next = fixed.get(i + 1);
            // A namespace starts at the last '@', and the closing text stands at the very end.
            boolean fromTheRight = i == open.size() - 1 || (i == open.size() - 2 && next.endsWith("@"));
            int end = fromTheRight ? name.lastIndexOf(next) : name.indexOf(next, start);
            if (end < start) {
                return null;
            }
            values.put(open.get(i), name.substring(start, end));
            start = end + next.length();
        }
        return fill(values).equals(name) ? values : null;
    }
}
