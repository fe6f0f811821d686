package dev.topple.order;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.topple.graph.Clock;
import dev.topple.graph.GraphState;
import dev.topple.graph.NameEntry;
import dev.topple.graph.Stamp;
import dev.topple.graph.TimeBound;
import dev.topple.graph.Tombstone;
import dev.topple.model.type.Role;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Reads and leaves tombstones for one message. They outlive the re-creation of a name, and expire by event time. */
public final class Tombstones {
    /**
     * What a link to a name comes to, once the renames and deletes that it is older than have been played.
     *
     * @param name the target's present name
     * @param rename the last rename that it followed
     * @param deletion set if the target has been deleted since, so that the link is not made
     */
    public record Fate(
            String name,
            NameEntry entry,
            @Nullable Tombstone rename,
            @Nullable Tombstone deletion) {}

    private record SentLink(Role role, String farType, String farName) {}

    private final GraphState state;
    private final Duration age;
    private final Function<String, List<ParentType>> parentTypes;
    private final Moment moment;
    private final boolean mayBeLate;
    private final Map<List<String>, Optional<Tombstone>> byParents = new HashMap<>();
    private final ListMultimap<String, SentLink> sentLinks = ArrayListMultimap.create(0, 2);

    public Tombstones(GraphState state, Duration age, Function<String, List<ParentType>> parentTypes, Moment moment) {
        this.state = state;
        this.age = age;
        this.parentTypes = parentTypes;
        this.moment = moment;
        this.mayBeLate = moment.stamp().time() < state.clock().newestTombstone();
    }

    /** False if no tombstone is newer than the message. */
    public boolean mayBeLate() {
        return mayBeLate;
    }

    /** Notes a link that the message gives an entity, since that may say whose child it is. Call it before anything is asked. */
    public void noteLink(String typeName, String name, Role role, String farType, String farName) {
        if (!name.equals(farName) && !parentTypes.apply(typeName).isEmpty()) {
            sentLinks.put(name, new SentLink(role, farType, farName));
        }
    }

    /** The tombstone that makes a write to this name late: its own, or that of a parent by name. */
    public @Nullable Tombstone against(String typeName, String name, NameEntry entry) {
        Tombstone own = own(entry);
        if (own != null) {
            return own;
        }
        return entry.holder() == null ? ofParents(typeName, name) : null;
    }

    public Fate fate(String typeName, String name, NameEntry entry) {
        Tombstone next = earliest(entry, tombstone -> moment.linksBefore(tombstone, entry.holder() == null));
        if (next == null) {
            return new Fate(name, entry, null, entry.holder() == null ? ofParents(typeName, name) : null);
        }
        Stamp left = next.stamp();
        Fate fate = new Fate(name, entry, null, null);
        while (next != null && next.renamedTo() != null) {
            Stamp renamed = next.stamp();
            fate = new Fate(next.renamedTo(), state.names().get(typeName, next.renamedTo()), next, null);
            next = earliest(fate.entry(), there -> follows(there.stamp(), renamed));
        }
        // What goes with the target still has its old name, which is free for others from the first rename on.
        return new Fate(
                fate.name(),
                fate.entry(),
                fate.rename(),
                next == null ? null : next.stamped(left).after(null));
    }

    /** The entry of a name after a write that is not late for it. */
    public static NameEntry written(NameEntry entry, Moment write) {
        return entry.tombstone() == null ? entry : entry.withTombstone(write.writeOver(entry.tombstone()));
    }

    /** The entry of a name after a delete or a rename has reached it. */
    public NameEntry leave(NameEntry entry, Moment when, Tombstone tombstone) {
        state.clock().sawTombstone(tombstone.stamp().time());
        return entry.withTombstone(when.place(entry.tombstone(), tombstone));
    }

    /** True once nothing depends on an entry. It stays twice as long as it counts, so that removing it changes no result. */
    public static boolean isSpent(NameEntry entry, Clock clock, Duration age, long now) {
        Tombstone tombstone = entry.tombstone();
        return entry.holder() == null
                && entry.lastGrave() == null
                && (tombstone == null
                        || tombstone.stamp().time() + 2 * age.toMillis()
                                < Math.min(now, clock.timeOf(tombstone.stamp().origin(), TimeBound.after(now))));
    }

    private @Nullable Tombstone earliest(NameEntry entry, Predicate<Tombstone> fits) {
        return entry.tombstone() == null || !mayBeLate
                ? null
                : entry.tombstone().earliest(tombstone -> fits.test(tombstone) && counts(tombstone));
    }

    /** A tombstone counts until it expires, unless a wrong clock left it. */
    private boolean counts(Tombstone tombstone) {
        long now = Math.max(
                state.clock().timeOf(tombstone.stamp().origin(), moment.bound()),
                state.clock().timeOf(moment.stamp().origin(), moment.bound()));
        long time = tombstone.stamp().time();
        return moment.bound().admits(time) && now - time <= age.toMillis();
    }

    /** The delete of a parent would have taken this name too, had it been known then. */
    private @Nullable Tombstone ofParents(String typeName, String name) {
        if (!mayBeLate) {
            return null;
        }
        for (ParentType parent : parentTypes.apply(typeName)) {
            Set<String> linked = linkedParents(parent, name);
            List<String> names = parent.namesFor(name, linked);
            for (String parentName : names) {
                Tombstone found = ofParent(parent.typeName(), parentName);
                if (found != null
                        && mayHaveExisted(parent.typeName(), parentName, names)
                        && !(linked.isEmpty() && parent.hasCloserParent(state, name, parentName))) {
                    return found;
                }
            }
        }
        return null;
    }

    private Set<String> linkedParents(ParentType parent, String name) {
        return sentLinks.get(name).stream()
                .filter(link -> parent.parentRoles().contains(link.role())
                        && parent.peers().contains(link.farType()))
                .map(SentLink::farName)
                .collect(toSet());
    }

    private @Nullable Tombstone ofParent(String typeName, String name) {
        List<String> key = List.of(typeName, name);
        Optional<Tombstone> found = byParents.get(key);
        if (found == null) {
            found = Optional.ofNullable(against(typeName, name, state.names().get(typeName, name)))
                    .filter(Tombstone::cascade);
            byParents.put(key, found);
        }
        return found.orElse(null);
    }

    /**
     * A parent that no delete has reached is only a guess from the child's name, and a live one is the better guess: the
     * column {@code shop.eu.orders.x} is of the live table {@code shop.eu.orders}, and not of a table {@code eu} in the
     * dropped database {@code shop}. With no live one, the longest guess must be gone too, which it is not while the database
     * {@code shop.eu} lives.
     */
    private boolean mayHaveExisted(String typeName, String name, List<String> candidates) {
        return own(state.names().get(typeName, name)) != null
                || (candidates.stream()
                                .allMatch(candidate ->
                                        state.names().get(typeName, candidate).holder() == null)
                        && ofParent(typeName, candidates.get(candidates.size() - 1)) != null);
    }

    private @Nullable Tombstone own(NameEntry entry) {
        return earliest(entry, tombstone -> moment.isLateFor(tombstone.stamp()));
    }

    /** A strict order, so that a chain of renames always ends. */
    private static boolean follows(Stamp one, Stamp other) {
        return one.time() != other.time() ? one.time() > other.time() : one.sequence() > other.sequence();
    }
}
