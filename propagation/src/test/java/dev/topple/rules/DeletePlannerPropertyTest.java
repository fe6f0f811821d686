package dev.topple.rules;

import static java.util.stream.Collectors.toCollection;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.topple.Catalog;
import dev.topple.engine.EngineSettings;
import dev.topple.fixtures.Messages;
import dev.topple.graph.GraphState;
import dev.topple.history.CascadeLog;
import dev.topple.model.command.Action;
import dev.topple.model.entity.DeleteMode;
import dev.topple.model.entity.Deletion;
import dev.topple.model.entity.EntityEvent;
import dev.topple.model.hook.Draft;
import dev.topple.model.hook.HookMessage;
import dev.topple.model.hook.Reference;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Compares the planner, under all six rules, with a fixpoint that knows nothing of walks. */
class DeletePlannerPropertyTest {
    private static final ImmutableList<String> TYPES = ImmutableList.of("plain", "part", "loose", "kept", "job");
    private static final ImmutableList<String> ENDS =
            ImmutableList.of("parts", "mirrors", "within", "peers", "keepers");

    private static final String MODEL = """
            {'entityDefs': [
               {'name': 'thing', 'superTypes': ['Referenceable'], 'attributeDefs': [
                  {'name': 'parts', 'typeName': 'array<thing>', 'isOptional': true, 'constraints': [{'type': 'ownedRef'}]},
                  {'name': 'within', 'typeName': 'array<thing>', 'isOptional': true, 'isInverseComposite': true},
                  {'name': 'peers', 'typeName': 'array<thing>', 'isOptional': true},
                  {'name': 'keepers', 'typeName': 'array<thing>', 'isOptional': true}]},
               {'name': 'plain', 'superTypes': ['thing'], 'associationRules': [{'type': 'DeleteCascadeRule', 'name': 'parts', 'targetType': 'part'}]},
               {'name': 'part', 'superTypes': ['thing']}, {'name': 'loose', 'superTypes': ['thing']}, {'name': 'kept', 'superTypes': ['thing']},
               {'name': 'job', 'superTypes': ['thing']}],
             'relationshipDefs': [{'name': 'mirroring',
               'endDef1': {'type': 'thing', 'name': 'sources', 'cardinality': 'SET'},
               'endDef2': {'type': 'thing', 'name': 'mirrors', 'cardinality': 'SET', 'propagateDelete': true}}]}
            """;

    private static final Supplier<DeleteRules> RULES = Suppliers.memoize(
            () -> Catalog.rules(
                    Path.of("target"),
                    MODEL,
                    "{'action': 'ADD_CHILD_RULE', 'typeName': 'part', 'params': {'childType': 'thing', 'separator': '/'}}",
                    "{'action': 'SET_MANAGED', 'typeName': 'loose'}",
                    "{'action': 'SET_MANAGED', 'typeName': 'kept', 'params': {'keptBy': ['keepers']}}",
                    "{'action': 'SET_MANAGED', 'typeName': 'job', 'params': {'keptBy': ['keepers'], 'otherwiseKeptBy': ['peers']}}"));

    private record Thing(String type, String name) {}

    private record Edge(Thing from, String end, Thing to) {}

    @Property(tries = 1000, seed = "11")
    void deletesWhatTheRulesReachInOneMessageOrInMany(@ForAll long seed) {
        Random random = new Random(seed);
        List<Thing> things = new ArrayList<>();
        for (int i = 2 + random.nextInt(14); i > 0; i--) {
            String parent = things.isEmpty() || random.nextInt(4) > 0
                    ? ""
                    : pick(things, random).name() + "/";
            things.add(new Thing(pick(TYPES, random), parent + "n" + i));
        }
        Set<Edge> edges = Stream.generate(
                        () -> new Edge(pick(things, random), pick(ENDS, random), pick(things, random)))
                .limit(random.nextInt(2 * things.size()))
                .collect(toCollection(LinkedHashSet::new));
        List<Thing> roots = Stream.generate(() -> pick(things, random))
                .limit(1 + random.nextInt(3))
                .toList();
        List<String> expected =
                fixpoint(things, edges, roots).stream().map(Thing::name).toList();
        DeleteMode mode = random.nextBoolean() ? DeleteMode.SOFT : DeleteMode.HARD;

        Catalog together = build(things, edges, EngineSettings.DEFAULT);
        Set<String> before = together.snapshot();
        together.send(delete(roots, mode));
        assertThat(together.deleted()).containsExactlyInAnyOrderElementsOf(expected);
        assertEachFollowsWhatItLedTo(together.events);

        Catalog apart = build(things, edges, EngineSettings.DEFAULT);
        apart.send(Lists.reverse(roots).stream()
                .map(root -> delete(List.of(root), mode))
                .toList());
        assertThat(apart.deleted()).containsExactlyInAnyOrderElementsOf(expected);

        Catalog held = build(things, edges, new EngineSettings(DeleteMode.SOFT, 1, 1, Duration.ofDays(30), List.of()))
                .send(delete(roots, mode));
        new CascadeLog(held.state).held().forEach(cascade -> held.command(new Action.Release(cascade.id())));
        assertThat(held.live()).isEqualTo(together.live());

        if (mode == DeleteMode.SOFT) {
            together.command(new Action.Restore(together.lastCascade()));
            assertThat(together.snapshot()).isEqualTo(before);
        }
    }

    private static Set<Thing> fixpoint(List<Thing> things, Set<Edge> edges, List<Thing> roots) {
        Set<Thing> gone = new HashSet<>(roots);
        while (gone.addAll(
                things.stream().filter(thing -> goes(thing, edges, gone)).toList())) {
            assertThat(gone.size()).isLessThanOrEqualTo(things.size());
        }
        return gone;
    }

    private static boolean goes(Thing thing, Set<Edge> edges, Set<Thing> gone) {
        List<Edge> out = edges.stream()
                .filter(edge -> edge.from().equals(thing) && !edge.to().equals(thing))
                .toList();
        List<Edge> in = edges.stream()
                .filter(edge -> edge.to().equals(thing) && !edge.from().equals(thing))
                .toList();
        List<Thing> neighbours = Stream.concat(
                        out.stream().map(Edge::to), in.stream().map(Edge::from))
                .toList();
        List<Thing> keepers = switch (thing.type()) {
            case "loose" -> neighbours;
            case "kept" -> along("keepers", out);
            case "job" -> along("keepers", out).isEmpty() ? along("peers", out) : along("keepers", out);
            default -> List.of();
        };
        List<Thing> linkedParents = Stream.concat(
                        along("within", out).stream(),
                        in.stream().filter(edge -> edge.end().equals("parts")).map(Edge::from))
                .filter(parent -> parent.type().equals("part"))
                .toList();
        return in.stream()
                        .anyMatch(edge -> Set.of("parts", "mirrors").contains(edge.end()) && gone.contains(edge.from()))
                || out.stream().anyMatch(edge -> edge.end().equals("within") && gone.contains(edge.to()))
                || (thing.type().equals("part")
                        && neighbours.stream().anyMatch(other -> other.type().equals("plain") && gone.contains(other)))
                || gone.stream()
                        .anyMatch(other -> other.type().equals("part")
                                && thing.name().startsWith(other.name() + "/")
                                && linkedParents.stream().allMatch(other::equals))
                || (!keepers.isEmpty() && gone.containsAll(keepers));
    }

    private static List<Thing> along(String end, List<Edge> edges) {
        return edges.stream()
                .filter(edge -> edge.end().equals(end))
                .map(Edge::to)
                .toList();
    }

    private static void assertEachFollowsWhatItLedTo(List<EntityEvent> events) {
        Map<String, Integer> depths = new HashMap<>();
        for (EntityEvent event : Lists.reverse(events)) {
            Deletion deletion = event.deletion();
            assertThat(deletion.depth())
                    .isEqualTo(
                            deletion.from() == null
                                    ? 0
                                    : depths.get(deletion.from().toString()) + 1);
            assertThat(deletion.size()).isEqualTo(events.size());
            depths.put(event.entity().guid(), deletion.depth());
        }
    }

    private static Catalog build(List<Thing> things, Set<Edge> edges, EngineSettings settings) {
        Draft[] drafts = things.stream()
                .map(thing -> Messages.entity(
                        thing.type(),
                        thing.name(),
                        ENDS.stream()
                                .flatMap(end -> Stream.of(
                                        end,
                                        edges.stream()
                                                .filter(edge -> edge.from().equals(thing)
                                                        && edge.end().equals(end))
                                                .map(edge -> reference(edge.to()))
                                                .toList()))
                                .toArray()))
                .toArray(Draft[]::new);
        return new Catalog(RULES.get(), settings, GraphState.inMemory()).send(Messages.upsert(drafts));
    }

    private static HookMessage delete(List<Thing> roots, DeleteMode mode) {
        return new HookMessage.Delete(
                roots.stream().map(DeletePlannerPropertyTest::reference).toList(), true, mode);
    }

    private static Reference reference(Thing thing) {
        return Messages.ref(thing.type(), thing.name());
    }

    private static <T> T pick(List<T> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }
}
