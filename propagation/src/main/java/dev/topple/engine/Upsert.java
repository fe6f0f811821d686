package dev.topple.engine;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.topple.binding.IgnoreRules;
import dev.topple.binding.MessageBinder;
import dev.topple.binding.Names;
import dev.topple.binding.Relation;
import dev.topple.binding.Target;
import dev.topple.binding.Write;
import dev.topple.engine.Lookup.Found;
import dev.topple.graph.Node;
import dev.topple.graph.Tombstone;
import dev.topple.history.LinkedShells;
import dev.topple.model.entity.Guid;
import dev.topple.model.hook.HookMessage;
import dev.topple.model.hook.Refusal;
import dev.topple.model.hook.Refusal.Reason;
import dev.topple.model.type.End;
import dev.topple.order.Tombstones;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Applies a create or an update: first the entities, then their links, then the renames and deletes that follow. */
final class Upsert {
    private final Transaction tx;
    private final boolean importing;
    private final IgnoreRules ignoreRules;
    private final Resolver resolver;

    Upsert(Transaction tx, boolean importing) {
        this.tx = tx;
        this.importing = importing;
        this.ignoreRules = new IgnoreRules(tx.engine.settings().ignore());
        this.resolver = new Resolver(tx, ignoreRules, importing);
    }

    void apply(HookMessage.Upsert upsert) {
        apply(MessageBinder.bind(tx.model, upsert), Found.NOTHING);
    }

    void apply(HookMessage.PartialUpdate update) {
        Found target;
        try {
            target = new SupertypeShells(tx).claim(tx.lookup.target(update.target()));
        } catch (Refusal e) {
            throw e.within("entityId");
        }
        String typeName =
                target.node() != null ? target.typeName() : update.target().typeName();
        // The update is checked even if its target is unknown, so that a fault does not hide behind a no-op.
        List<Write> writes =
                typeName == null ? List.of() : MessageBinder.bind(tx.model, update, Names.type(tx.model, typeName));
        if (target.node() == null) {
            tx.unknownTargets++;
        } else {
            apply(writes, target);
        }
    }

    private void apply(List<Write> all, Found partialTarget) {
        tx.entities.reserveOrdinals(all.size());
        resolver.expect(all.size());
        if (tx.tombstones.mayBeLate()) {
            SentLinks.note(all, tx);
        }
        Set<Write> ignored = ignoreRules.ignored(all);
        List<Write> writes = new ArrayList<>(all.size());
        Found[] found = new Found[all.size()];
        for (Write write : all) {
            if (!ignored.contains(write)) {
                found[write.ordinal()] = write.isPartial() ? partialTarget : locate(write);
                writes.add(write);
                noteIfLate(write, found[write.ordinal()]);
            }
        }
        resolver.spreadLateness(all);
        ignored.forEach(resolver::ignore);
        writes.removeIf(resolver::isSkipped);
        tx.lateWrites += all.size() - ignored.size() - writes.size();

        int written = writes.size();
        Set<String> names = Sets.newHashSetWithExpectedSize(written);
        for (Write write : writes) {
            boolean outdated = !names.add(write.name()) || tx.renamer.hasRenamed();
            Found current = outdated && !write.isPartial() ? locate(write) : found[write.ordinal()];
            if (current.node() != null && current.node().deleted()) {
                resolver.ignore(write);
            } else if (current.node() != null
                    && renames(write, current.node())
                    && tx.renamer.isOntoSibling(current.node(), requireNonNull(write.name()))) {
                tx.renamer.ignore(current.node());
                resolver.ignore(write);
            } else {
                write(write, current);
            }
        }
        if (tx.renamer.hasRenamed()) {
            writes.forEach(resolver::followTwin);
        }
        writes.removeIf(resolver::isSkipped);
        link(writes);
        Set<Write> takenBack = names.size() < written || tx.renamer.hasRenamed()
                ? new Copies(tx, resolver).settle(writes, (write, relation) -> link(write, relation, false))
                : Set.of();
        mergeSupertypeShells(writes);
        tx.renamer.renameAliases();
        tx.fallout.delete(() -> writes.stream()
                .filter(write -> !takenBack.contains(write))
                .map(write -> resolver.nodeOf(write).guid())
                .collect(toSet()));
    }

    private void mergeSupertypeShells(List<Write> writes) {
        SupertypeShells shells = new SupertypeShells(tx);
        for (Node node : Iterables.concat(Lists.transform(writes, resolver::nodeOf), tx.entities.newShells())) {
            shells.mergeInto(node.typeName(), node.name());
        }
    }

    private Found locate(Write write) {
        Node byGuid = tx.lookup.byGuid(write.realGuid());
        if (byGuid != null) {
            if (!tx.model.isA(byGuid.typeName(), write.type().name())) {
                throw new Refusal(
                        Reason.BAD_REFERENCE,
                        write.draft().place() + ".guid",
                        "it is that of a " + byGuid.typeName() + ".");
            }
            return tx.lookup.of(byGuid);
        }
        Found found = write.name() == null ? Found.NOTHING : tx.lookup.byName(write.type(), write.name());
        boolean byName = importing
                || write.realGuid() == null
                || (write.name() != null && Lookup.yieldsToName(write.realGuid()));
        if (found.node() == null && !byName) {
            throw new Refusal(
                    Reason.BAD_REFERENCE,
                    write.draft().place() + ".guid",
                    "no entity has this guid or name. A new entity needs a guid that starts with '-'.");
        }
        return found;
    }

    private void noteIfLate(Write write, Found found) {
        Node node = found.node();
        Tombstone tombstone =
                found.name() == null ? null : tx.tombstones.against(found.typeName(), found.name(), found.entry());
        if (tombstone != null || (node != null && (node.deleted() || tx.moment.isLateFor(node.stamp())))) {
            resolver.late(write, found, tombstone);
        }
    }

    private void write(Write write, Found found) {
        Map<String, @Nullable Object> sent = write.attributes();
        if (write.relations().stream().anyMatch(Upsert::isAttribute)) {
            sent = new LinkedHashMap<>(sent);
            sent.keySet()
                    .removeAll(write.relations().stream().map(Relation::name).collect(toSet()));
        }
        Guid imported = importing ? Guid.parse(write.realGuid()) : null;
        Node node = found.node();
        boolean fresh = node == null;
        if (node == null || (imported != null && node.shell())) {
            Node shell = node;
            node = tx.entities.create(
                    write.type().name(), write.name(), found.entry(), write.ordinal(), imported, false);
            tx.entities.fill(node, sent, write.annotations());
            if (shell != null) {
                new LinkedShells(tx.state).absorb(shell.guid(), node);
            }
        } else {
            if (renames(write, node)) {
                node = tx.renamer.rename(node, requireNonNull(write.name()), sent, tx.moment);
            } else if (found.entry().tombstone() != null) {
                tx.state.names().put(node.typeName(), node.name(), Tombstones.written(found.entry(), tx.moment));
            }
            // After a rename onto a newer twin, the twin's attributes stand.
            if (!tx.moment.isLateFor(node.stamp())) {
                node = tx.entities.update(node, sent, write.annotations(), write.isPartial());
            }
        }

        indexOtherUniqueAttributes(write, node);
        resolver.written(write, node, fresh);
    }

    private static boolean renames(Write write, Node node) {
        return write.name() != null && !write.name().equals(node.name());
    }

    private void indexOtherUniqueAttributes(Write write, Node node) {
        List<String> unique = write.type().uniqueAttributes();
        for (int i = 1; i < unique.size(); i++) {
            Object value = write.attributes().get(unique.get(i));
            Node holder = value == null ? null : tx.lookup.holderOf(node.typeName(), unique.get(i), value.toString());
            if (holder != null && !holder.guid().equals(node.guid())) {
                throw new Refusal(
                        Reason.INVALID_ATTRIBUTE,
                        write.draft().place() + ".attributes." + unique.get(i),
                        "it must be unique, and " + holder.name() + " has the same value.");
            }
            if (value != null) {
                tx.lookup.index(node, unique.get(i), value.toString());
            }
        }
    }

    private void link(List<Write> writes) {
        // A reference that fits several relationships goes last: by then its far end may have said which it is.
        for (boolean ambiguous : new boolean[] {false, true}) {
            for (Write write : writes) {
                for (Relation relation : write.relations()) {
                    if (ambiguous == isAmbiguous(relation)) {
                        link(write, relation, resolver.isFresh(write));
                    }
                }
            }
        }
        for (Write write : writes) {
            Guid guid = resolver.nodeOf(write).guid();
            if (!resolver.isFresh(write)
                    && write.relations().stream().anyMatch(relation -> tx.linker.hasChanged(guid, relation.ends()))) {
                tx.entities.relinked(guid);
            }
        }
    }

    private void link(Write write, Relation relation, boolean fresh) {
        Node node = resolver.nodeOf(write);
        List<Resolver.Resolved> targets = new ArrayList<>(relation.targets().size());
        for (Target target : relation.targets()) {
            try {
                targets.add(resolver.resolve(target));
            } catch (Refusal e) {
                throw e.within(write.draft().place() + "." + relation.name() + "[" + targets.size() + "]");
            }
        }
        tx.linker.set(node, fresh, relation, targets);
        if (isAttribute(relation)) {
            Object value = Resolver.withGuids(write.attributes().get(relation.name()), targets);
            tx.entities.update(
                    tx.graph.existing(node.guid()),
                    Collections.singletonMap(relation.name(), value),
                    Map.of(),
                    write.isPartial());
        }
    }

    private static boolean isAmbiguous(Relation relation) {
        return relation.ends().size() > 1
                && relation.targets().stream().anyMatch(target -> target.ends().size() > 1);
    }

    /** Such a relation is also a value, which can be stored only once its references are resolved. */
    private static boolean isAttribute(Relation relation) {
        return !relation.ends().get(0).is(End.Trait.RELATIONSHIP);
    }
}
