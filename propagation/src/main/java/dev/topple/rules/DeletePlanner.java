package dev.topple.rules;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Iterators;
import dev.topple.graph.GraphState;
import dev.topple.graph.Node;
import dev.topple.model.entity.Guid;
import dev.topple.order.Moment;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Works out a delete set with one depth-first walk and one visited set. It changes nothing, uses no recursion, and its
 * result does not depend on which root comes first or on the direction in which a link is stored.
 */
public final class DeletePlanner {
    private final DeleteRules rules;
    private final GraphState state;
    private final Set<Guid> exempt;

    public DeletePlanner(DeleteRules rules, GraphState state) {
        this(rules, state, Set.of());
    }

    /** A planner whose walks stop short of the {@code exempt} entities. */
    public DeletePlanner(DeleteRules rules, GraphState state, Set<Guid> exempt) {
        this.rules = rules;
        this.state = state;
        this.exempt = exempt;
    }

    /** Whether a delete would take something by name, if an entity held this name, which none does. */
    public boolean wouldTakeChildren(String typeName, String name, Moment moment) {
        Node absent = new Node(new Guid(0, 0), typeName, name, true, false, moment.stamp(), 0);
        Walk walk = new Walk(state, moment, true);
        return rules.of(typeName).stream()
                .anyMatch(rule -> rule instanceof ChildRule
                        && Iterators.any(rule.reach(absent, walk), child -> !walk.spares(child)));
    }

    /** The whole delete set, unless that reaches more than {@code limit} entities. */
    public Plan plan(Collection<Node> roots, boolean cascade, Moment moment, int limit) {
        return walk(roots, new Walk(state, moment, cascade), walk -> walk.open.size() + walk.closed.size() > limit);
    }

    /** The first {@code size} deletes from the leaves up. Carrying them out leaves the rest within reach of the roots. */
    public Plan planLeaves(Collection<Node> roots, boolean cascade, Moment moment, int size) {
        return walk(roots, new Walk(state, moment, cascade), walk -> walk.closedDeletes >= size);
    }

    private Plan walk(Collection<Node> roots, Walk walk, Predicate<Walk> isFull) {
        Set<Guid> rootGuids = roots.stream().map(Node::guid).collect(toSet());
        Iterator<Node> nextRoots = roots.iterator();
        Deque<Visit> path = new ArrayDeque<>();
        while (!path.isEmpty() || nextRoots.hasNext()) {
            if (isFull.test(walk)) {
                return new Plan(walk.closed, walk.closedDeletes, false);
            }
            Visit visit = path.peek();
            Node next = visit == null ? nextRoots.next() : visit.next(walk);
            if (next == null) {
                walk.close(path.pop().step);
            } else if (!walk.hasReached(next.guid()) && !exempt.contains(next.guid())) {
                Step step = visit == null || rootGuids.contains(next.guid())
                        ? new Step(next.guid(), null, null, next, 0, walk.spares(next), null)
                        : new Step(
                                next.guid(),
                                visit.rule,
                                visit.step.guid(),
                                visit.step.root(),
                                visit.step.depth() + 1,
                                walk.spares(next),
                                null);
                walk.open.put(step.guid(), step);
                path.push(new Visit(next, step, rules.of(next.typeName())));
            }
        }
        return new Plan(walk.closed, walk.closedDeletes, true);
    }

    /** An entity on the path, and how far its rules have been followed. */
    private static final class Visit {
        private final Node node;
        private final Step step;
        private final List<DeleteRule> rules;
        private int nextRule;
        private @Nullable DeleteRule rule;
        private Iterator<Node> reached = Collections.emptyIterator();

        Visit(Node node, Step step, List<DeleteRule> rules) {
            this.node = node;
            this.step = step;
            this.rules = rules;
        }

        @Nullable
        Node next(Walk walk) {
            while (!reached.hasNext()) {
                if (nextRule == rules.size()) {
                    return null;
                }
                rule = rules.get(nextRule++);
                if (walk.cascades() || rule.alwaysHolds()) {
                    reached = rule.reach(node, walk);
                }
            }
            return reached.next();
        }
    }
}
