package dev.topple.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Numbers, from 1, for the few names that stand in nearly every row: types, kinds of link, and partitions. */
public final class Symbols {
    private final Rows rows;
    private final List<String> names = new ArrayList<>();
    private final Map<String, Integer> numbers = new HashMap<>();
    private int committed;

    public Symbols(Rows rows) {
        this.rows = rows;
        rows.scan(Space.SYMBOLS.group(), Rows.ALL).forEachRemaining(row -> remember(new String(row.value(), UTF_8)));
        committed = names.size();
    }

    /** 0 for a name that was never stored. */
    public int find(String name) {
        return numbers.getOrDefault(name, 0);
    }

    public int number(String name) {
        int number = find(name);
        if (number != 0) {
            return number;
        }
        remember(name);
        rows.put(Space.SYMBOLS.group(), Ints.toByteArray(names.size()), name.getBytes(UTF_8));
        return names.size();
    }

    public String name(int number) {
        if (number < 1 || number > names.size()) {
            throw Decoder.damaged("it uses the unknown symbol " + number);
        }
        return names.get(number - 1);
    }

    public void commit() {
        committed = names.size();
    }

    public void rollback() {
        while (names.size() > committed) {
            numbers.remove(names.remove(names.size() - 1));
        }
    }

    private void remember(String name) {
        names.add(name);
        numbers.put(name, names.size());
    }
}
