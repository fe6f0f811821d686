package dev.topple.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toCollection;

import com.google.common.collect.Streams;
import dev.topple.graph.GraphState;
import dev.topple.graph.NameIndex;
import dev.topple.graph.Node;
import dev.topple.model.entity.Deletion;
import dev.topple.model.entity.Guid;
import dev.topple.model.type.EntityType;
import dev.topple.rules.DeleteRule;
import dev.topple.rules.DeleteRules;
import dev.topple.storage.Rows;
import dev.topple.storage.Space;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * Finds the types of live entities that the model lacks. Every stored type has a symbol, but so have kinds of link,
 * partitions and rules. The names are read only if some symbol is none of these.
 */
final class StoredTypes {
    private static final Pattern RULES_FINGERPRINT = Pattern.compile("\\p{XDigit}{12}");

    private StoredTypes() {}

    static SortedSet<String> missingFromModel(DeleteRules rules, GraphState state) {
        Set<String> suspects = unexplainedSymbols(rules, state);
        SortedSet<String> missing = new TreeSet<>();
        Iterator<NameIndex.Listing> listings = state.names().list(suspects, "", "");
        while (missing.size() < suspects.size() && listings.hasNext()) {
            NameIndex.Listing listing = listings.next();
            Guid holder = missing.contains(listing.typeName())
                    ? null
                    : state.names().entry(listing).holder();
            Node node = holder == null ? null : state.graph().node(holder);
            // The index of a further unique attribute is listed like a type, and no entity has that type.
            if (node != null && node.typeName().equals(listing.typeName())) {
                missing.add(listing.typeName());
            }
        }
        return missing;
    }

    static Set<String> unexplainedSymbols(DeleteRules rules, GraphState state) {
        Set<String> symbols = Streams.stream(state.rows().scan(Space.SYMBOLS.group(), Rows.ALL))
                .map(row -> new String(row.value(), UTF_8))
                .filter(symbol -> !symbol.equals(Deletion.ROOT_RULE)
                        && !RULES_FINGERPRINT.matcher(symbol).matches())
                .collect(toCollection(HashSet::new));
        // A partition's symbol is its topic's, a hyphen and a number, and Atlas allows no hyphen in a type's name.
        for (String partition : List.copyOf(symbols)) {
            if (partition.matches("(?s).*-\\d+")) {
                symbols.remove(partition);
                symbols.remove(partition.substring(0, partition.lastIndexOf('-')));
            }
        }
        for (EntityType type : rules.model().entityTypes().values()) {
            symbols.remove(type.name());
            type.uniqueAttributes().forEach(attribute -> symbols.remove(type.name() + "." + attribute));
            type.ends().keySet().forEach(role -> symbols.remove(role.kind()));
            for (DeleteRule rule : rules.of(type.name())) {
                symbols.remove(rule.name());
                symbols.remove(rule.via());
            }
        }
        return symbols;
    }
}
