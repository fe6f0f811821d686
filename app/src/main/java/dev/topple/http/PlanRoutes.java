package dev.topple.http;

import dev.topple.api.Address;
import dev.topple.api.ApiException;
import dev.topple.api.EntityView;
import dev.topple.api.Hop;
import dev.topple.api.PlanView;
import dev.topple.api.Tree;
import dev.topple.api.Window;
import dev.topple.graph.GraphStore;
import dev.topple.graph.Node;
import dev.topple.model.hook.Reference;
import dev.topple.rules.Plan;
import dev.topple.rules.Step;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Shows what a delete would take, by the planner that carries deletes out. */
final class PlanRoutes {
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
            Tree kept = shown == null ? null : trees.get(key(estate, root, shown));
            if (shown != null && kept != null) {
                return view(estate, root, shown, true, kept);
            }
            return trees.inTurn(() -> {
                Plan plan = estate.engine().plan(root, cascade);
                String fingerprint = plan.fingerprint();
                if (shown != null && !shown.equals(fingerprint)) {
                    throw new ApiException(
                            ApiException.CONFLICT,
                            "Cannot show more of the plan: it has changed since it was shown. Look at it again.");
                }
                Tree tree = new Tree(plan.steps().stream()
                        .filter(step -> !step.spared())
                        .map(step -> hop(step, estate.state().graph()))
                        .iterator());
                if (plan.complete()) {
                    trees.keep(key(estate, root, fingerprint), tree);
                }
                return view(estate, root, fingerprint, plan.complete(), tree);
            });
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
                    tree.outline(window));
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
