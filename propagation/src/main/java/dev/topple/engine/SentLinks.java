package dev.topple.engine;

import dev.topple.binding.Relation;
import dev.topple.binding.Target;
import dev.topple.binding.Write;
import dev.topple.graph.Node;
import dev.topple.model.hook.Reference;
import dev.topple.model.type.EntityType;
import dev.topple.model.type.Role;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tells the tombstones of the links in a message that may be late. Whether a table is late for the drop of a database
 * whose name fits depends on which database the message says it is in.
 */
final class SentLinks {
    private record Named(String typeName, String name) {}

    private SentLinks() {}

    static void note(List<Write> writes, Transaction tx) {
        for (Write write : writes) {
            Named near = named(write);
            for (Relation relation : write.relations()) {
                for (Target target : relation.targets()) {
                    Named far = target.write() != null ? named(target.write()) : named(target.reference(), tx.lookup);
                    if (near != null && far != null) {
                        Role role = target.ends().get(0).role();
                        tx.tombstones.noteLink(near.typeName(), near.name(), role, far.typeName(), far.name());
                        tx.tombstones.noteLink(
                                far.typeName(), far.name(), role.opposite(), near.typeName(), near.name());
                    }
                }
            }
        }
    }

    private static @Nullable Named named(Write write) {
        return write.name() == null ? null : new Named(write.type().name(), write.name());
    }

    private static @Nullable Named named(Reference reference, Lookup lookup) {
        Node node = lookup.byGuid(reference.guid());
        if (node != null) {
            return new Named(node.typeName(), node.name());
        }
        String name = Attributes.text(reference.uniqueAttributes(), EntityType.QUALIFIED_NAME);
        return reference.typeName() == null || name == null ? null : new Named(reference.typeName(), name);
    }
}
