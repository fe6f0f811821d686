package dev.topple.engine;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.topple.graph.GraphState;
import dev.topple.graph.Node;
import dev.topple.model.entity.EntityEvent;
import dev.topple.model.entity.Source;
import dev.topple.model.hook.Notification;
import dev.topple.model.hook.Reference;
import dev.topple.model.hook.Refusal;
import dev.topple.order.Moment;
import dev.topple.rules.DeletePlanner;
import dev.topple.rules.DeleteRules;
import dev.topple.rules.Plan;
import dev.topple.storage.StoreException;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The one engine behind the service, {@code apply}, {@code replay} and {@code explain}. The same model, graph and message
 * always give the same events. Not for several threads.
 */
public final class Engine {
    private final DeleteRules rules;
    private final EngineSettings settings;
    private final GraphState state;
    private final long receivedAt;

    public Engine(DeleteRules rules, EngineSettings settings, GraphState state) {
        this(rules, settings, state, 0);
    }

    private Engine(DeleteRules rules, EngineSettings settings, GraphState state, long receivedAt) {
        this.rules = rules;
        this.settings = settings;
        this.state = state;
        this.receivedAt = receivedAt;
    }

    /**
     * The engine for one record, on the same graph. It believes no time that lies well past the record's receipt: see
     * {@link TimeBound}. An engine that is not told of a receipt believes every time.
     *
     * @param time in epoch milliseconds, or 0 if it is not known
     */
    public Engine forRecordReceivedAt(long time) {
        return new Engine(rules, settings, state, time);
    }

    long receivedAt() {
        return receivedAt;
    }

    public DeleteRules rules() {
        return rules;
    }

    public EngineSettings settings() {
        return settings;
    }

    public GraphState state() {
        return state;
    }

    /**
     * Applies a message.
     *
     * @param recordTime stands in if the message has no time; 0 if there is none either
     * @throws Refusal if the message is at fault. Nothing has then been changed or emitted.
     */
    @CanIgnoreReturnValue
    public Outcome apply(Notification notification, Source source, long recordTime, Consumer<EntityEvent> out) {
        return transact(
                Cause.of(notification, source, recordTime),
                out,
                transaction -> transaction.apply(notification.message()));
    }

    /** Does some work whole, or throws a {@link Refusal} and leaves no trace. Any other exception is a fault. */
    @CanIgnoreReturnValue
    public Outcome transact(Cause cause, Consumer<EntityEvent> out, Consumer<Transaction> work) {
        Transaction transaction = new Transaction(this, cause, out);
        try {
            work.accept(transaction);
            return transaction.finish();
        } catch (RuntimeException e) {
            if (e instanceof StoreException || transaction.isIrrevocable()) {
                throw e instanceof Refusal
                        ? new IllegalStateException("Cannot refuse " + cause.source() + " any more", e)
                        : e;
            }
            state.rollback();
            throw e instanceof Refusal ? e : Refusal.ofBug(e);
        }
    }

    /**
     * The live entity that a delete of this reference would start from.
     *
     * @throws Refusal if the reference is not valid
     */
    public @Nullable Node find(Reference reference) {
        return new Lookup(rules.model(), state).toDelete(reference).node();
    }

    /**
     * The types that live entities have and the model lacks. No message can name such an entity, and only the rules on its
     * links still reach it. This reads all the names only if the graph has held a type or kind of link that is now unknown.
     */
    public Set<String> typesMissingFromModel() {
        return StoredTypes.missingFromModel(rules, state);
    }

    /** What an operator's delete of the entity would take. Changes nothing. */
    public Plan plan(Node root, boolean cascade) {
        return new DeletePlanner(rules, state)
                .plan(List.of(root), cascade, new Moment(root.stamp(), Moment.Kind.COMMANDED), settings.cascadeLimit());
    }
}
