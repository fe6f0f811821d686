package dev.topple.http;

import com.google.common.collect.Iterables;
import com.google.common.collect.Iterators;
import dev.topple.api.Address;
import dev.topple.api.ApiException;
import dev.topple.api.EntityView;
import dev.topple.api.Hop;
import dev.topple.api.PlanView;
import dev.topple.api.Tree;
import dev.topple.api.Window;
import dev.topple.engine.Engine;
import dev.topple.engine.EngineSettings;
import dev.topple.graph.GraphStore;
import dev.topple.graph.Node;
import dev.topple.model.hook.Reference;
import dev.topple.rules.Plan;
import dev.topple.rules.Step;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Shows what a delete would take, by the planner that carries deletes out. */
final class PlanRoutes {
    /** A step, its guid and its entry in the plan's map. */
    private static final int BYTES_PER_STEP = 160;

    /** A plan whose steps are dropped one by one as the tree takes them, so that the heap never holds both whole. */
    private record Walked(String fingerprint, boolean complete, Queue<Step> steps) {}

    private PlanRoutes() {}

    static void register(Routes routes) {
        routes.answer(Explain.class);
        routes.get(Address.V1 + "/plan", PlanRoutes::plan);
    }

    private static PlanView plan(Call call) {
        Reference target = Call.reference(call.text("guid"), call.text("type"), call.text("name"));
        Explain question = new Explain(target, call.flag("cascade", true), call.text("plan"), Trees.window(call));
        Estates.Found<PlanView> found = call.estates()
                .only(EntityRoutes.locate(call, target).estate())
                .one(question, EntityRoutes.describe(target));
        PlanView plan = found.value();
        return new PlanView(plan.root(), plan.mode(), plan.fingerprint(), plan.complete(), found.exact(), plan.tree());
    }

    /** @param shown the fingerprint of the plan of which the caller wants to see more */
    record Explain(
            Reference target, boolean cascade, @Nullable String shown, Window window) implements Question<PlanView> {
        @Override
        public @Nullable PlanView answer(Snapshot estate) {
            Node root = estate.engine().find(target);
            if (root == null) {
                return null;
            }
            Trees trees = estate.backend().trees();
            trees.turn().needLittle();
            Tree kept = shown == null ? null : trees.get(key(estate, root, shown));
            if (shown != null && kept != null) {
                return view(estate, root, shown, true, kept);
            }
            Walked plan = walk(estate.engine(), root, trees.turn());
            if (shown != null && !shown.equals(plan.fingerprint())) {
                throw new ApiException(
                        ApiException.CONFLICT,
                        "Cannot show more of the plan: it has changed since it was shown. Look at it again.");
            }
            Tree tree = trees.build(Iterators.transform(
                    Iterators.filter(Iterables.consumingIterable(plan.steps()).iterator(), step -> !step.spared()),
                    step -> hop(step, estate.state().graph())));
            if (plan.complete()) {
                trees.cache().put(key(estate, root, plan.fingerprint()), tree);
            }
            return view(estate, root, plan.fingerprint(), plan.complete(), tree);
        }

        /** Stops at {@code limits.cascade}, as the delete would. A plan that the heap cuts short is never shown. */
        private Walked walk(Engine engine, Node root, Turn turn) {
            EngineSettings settings = engine.settings();
            int limit = (int) Math.min(settings.cascadeLimit(), turn.room() / BYTES_PER_STEP);
            EngineSettings limited = new EngineSettings(
                    settings.deleteMode(), limit, settings.stepSize(), settings.tombstoneAge(), settings.ignore());
            Plan plan = new Engine(engine.rules(), limited, engine.state()).plan(root, cascade);
            if (!plan.complete() && limit < settings.cascadeLimit()) {
                throw turn.outOfRoom();
            }
            return new Walked(plan.fingerprint(), plan.complete(), new ArrayDeque<>(plan.steps()));
        }

        private List<Object> key(Snapshot estate, Node root, String fingerprint) {
            return List.of(estate.name(), root.guid(), cascade, fingerprint);
        }

        private PlanView view(Snapshot estate, Node root, String fingerprint, boolean complete, Tree tree) {
            return new PlanView(
                    EntityView.of(estate.name(), root),
                    estate.engine().settings().deleteMode(),
                    fingerprint,
                    complete,
                    true,
                    estate.backend().trees().show(tree, window));
        }

        private static Hop hop(Step step, GraphStore graph) {
            Step.Document named = step.document();
            if (named == null) {
                Node node = graph.existing(step.guid());
                named = new Step.Document(node.typeName(), node.name());
            }
            return new Hop(
                    step.guid().toString(),
                    named.typeName(),
                    named.id(),
                    step.ruleName(),
                    step.via(),
                    Objects.toString(step.from(), null));
        }
    }
}
