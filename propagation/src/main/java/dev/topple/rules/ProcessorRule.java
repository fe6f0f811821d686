package dev.topple.rules;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import dev.topple.graph.GraphStore;
import dev.topple.graph.Node;
import dev.topple.model.entity.Entity;
import dev.topple.model.entity.Guid;
import dev.topple.model.hook.Refusal;
import dev.topple.model.type.EntityType;
import dev.topple.model.type.Model;
import dev.topple.storage.StoreException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs a {@link DeleteProcessor} as a rule, and tells its faults from the store's. */
record ProcessorRule(DeleteProcessor processor, String via, Model model) implements DeleteRule {
    private static final int MAX_ID = 4096;

    @Override
    public String name() {
        return "processor";
    }

    @Override
    public String targetType() {
        return "*";
    }

    @Override
    public boolean alwaysHolds() {
        return true;
    }

    @Override
    public int revision() {
        return 1;
    }

    @Override
    public Iterator<Node> reach(Node deleted, Walk walk) {
        if (walk.spares(deleted)) {
            return Collections.emptyIterator();
        }
        Call call = new Call(walk, deleted);
        Entity entity = walk.state().graph().entity(deleted);
        try {
            processor.onDelete(entity, call, call);
        } catch (Exception | LinkageError | AssertionError | StackOverflowError e) {
            call.rethrowStoreFault();
            throw new Refusal(
                    Refusal.Reason.PROCESSOR_FAILED,
                    "",
                    "The delete processor " + via + " failed on " + deleted.typeName() + " " + deleted.name() + ": "
                            + e,
                    e);
        }
        call.rethrowStoreFault();
        return walk.cascades() ? call.more.iterator() : Collections.emptyIterator();
    }

    private final class Call implements DeleteProcessor.GraphView, DeleteProcessor.Deletes {
        private final Walk walk;
        private final Node deleted;
        private final List<Node> more = new ArrayList<>();
        private @Nullable StoreException storeFault;

        Call(Walk walk, Node deleted) {
            this.walk = walk;
            this.deleted = deleted;
        }

        @Override
        public Optional<Entity> find(String typeName, String qualifiedName) {
            return reading(() -> DeleteRules.family(model, typeName)
                    .map(type -> walk.state().live(type.name(), qualifiedName))
                    .filter(Objects::nonNull)
                    .findFirst()
                    .map(walk.state().graph()::entity));
        }

        @Override
        public List<Entity> linked(Entity entity, String name) {
            GraphStore graph = walk.state().graph();
            EntityType type = requireNonNull(model.find(entity.typeName()), entity.typeName());
            return reading(() -> type.endsNamed(name).stream()
                    .flatMap(end -> Streams.stream(graph.links(guidOf(entity), end.role())))
                    .map(link -> graph.entity(graph.existing(link.other())))
                    .toList());
        }

        @Override
        public void entity(Entity entity) {
            Node node = reading(() -> Optional.ofNullable(walk.state().graph().node(guidOf(entity))))
                    .orElse(null);
            checkArgument(node != null && !node.deleted(), "%s is no live entity", entity.guid());
            more.add(node);
        }

        @Override
        public void document(String typeName, String id) {
            checkArgument(
                    !id.isEmpty() && id.length() <= MAX_ID && !typeName.isEmpty() && typeName.length() <= MAX_ID,
                    "A document needs a type and an id of 1 to %s characters",
                    MAX_ID);
            walk.addDocument(deleted, ProcessorRule.this, new Step.Document(typeName, id));
        }

        private static Guid guidOf(Entity entity) {
            return requireNonNull(Guid.parse(entity.guid()), "The entity is not from the graph");
        }

        /** A processor may swallow a fault of the store, which must not pass for "not found". */
        private <T> T reading(Supplier<T> read) {
            try {
                return read.get();
            } catch (StoreException e) {
                storeFault = e;
                throw e;
            }
        }

        void rethrowStoreFault() {
            if (storeFault != null) {
                throw storeFault;
            }
        }
    }
}
