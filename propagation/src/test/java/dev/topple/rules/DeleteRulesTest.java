package dev.topple.rules;

import static dev.topple.fixtures.Messages.delete;
import static dev.topple.fixtures.Messages.entity;
import static dev.topple.fixtures.Messages.ref;
import static dev.topple.fixtures.Messages.upsert;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableList;
import dev.topple.Catalog;
import dev.topple.engine.Engine;
import dev.topple.engine.EngineSettings;
import dev.topple.fixtures.Hive;
import dev.topple.fixtures.Messages;
import dev.topple.fixtures.Trino;
import dev.topple.graph.GraphState;
import dev.topple.model.entity.DeleteMode;
import dev.topple.model.entity.Deletion;
import dev.topple.model.entity.Source;
import dev.topple.model.hook.Draft;
import dev.topple.model.hook.HookMessage;
import dev.topple.model.hook.Reference;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DeleteRulesTest {
    private static final ImmutableList<HookMessage> ESTATE = ImmutableList.of(
            Hive.database("d"), Hive.table("d.t", "a"), Trino.catalog(), Trino.schema("d"), Trino.table("d.t", "a"));

    private final Catalog catalog = Catalog.shipped().send(ESTATE);

    @TempDir
    Path folder;

    @Test
    void aHiveTableTakesItsColumnsAndItsAliasChildrenFirst() {
        catalog.send(Hive.dropTable("d.t"));

        assertThat(catalog.deleted())
                .containsExactly(
                        "lake.d.t.a@trino", "d.t.a@primary", "d.t@primary_storage", "lake.d.t@trino", "d.t@primary");
        assertThat(catalog.deletionOf("lake.d.t@trino"))
                .extracting(
                        Deletion::rule,
                        Deletion::via,
                        Deletion::depth,
                        Deletion::size,
                        deletion -> deletion.root().qualifiedName())
                .containsExactly("propagateDelete", "trino_table_hive_table", 1, 5, "d.t@primary");
    }

    @Test
    void aDatabaseTakesItsSchemaAndEachAliasOnceThoughTwoPathsReachIt() {
        assertThat(catalog.send(Hive.dropDatabase("d")).deleted())
                .hasSize(7)
                .doesNotHaveDuplicates()
                .endsWith("d@primary");
        assertThat(catalog.live()).containsExactly("lake@trino", "trino");
    }

    @Test
    void nothingInTrinoTakesAnythingInHive() {
        assertThat(catalog.send(delete("trino_instance", "trino")).deleted())
                .containsExactly("lake.d.t.a@trino", "lake.d.t@trino", "lake.d@trino", "lake@trino", "trino");
    }

    @Test
    void aRepeatedDeleteIsACountedNoOp() {
        catalog.send(Hive.dropTable("d.t")).send(Hive.dropTable("d.t"));

        assertThat(catalog.events).isEmpty();
        assertThat(catalog.outcome().unknownTargets()).isOne();
    }

    @Test
    void derivedDeletesInheritTheMode() {
        catalog.send(new HookMessage.Delete(Hive.dropTable("d.t").targets(), true, DeleteMode.HARD));
        assertThat(catalog.events).extracting(event -> event.deletion().mode()).containsOnly(DeleteMode.HARD);
        assertThat(catalog.softDeleted()).isEmpty();

        catalog.send(Hive.dropDatabase("d"));
        assertThat(catalog.softDeleted()).containsExactly("d@primary", "lake.d@trino");
    }

    @Test
    void withoutCascadeOnlyWhatIsOwnedGoes() {
        assertThat(catalog.send(new HookMessage.Delete(Hive.dropTable("d.t").targets(), false, null))
                        .deleted())
                .containsExactly("d.t.a@primary", "d.t@primary_storage", "d.t@primary");
    }

    @Test
    void nothingPropagatesWithoutPatchesAndALaterPatchGovernsOnlyLaterDeletes() {
        Catalog plain =
                Catalog.with(Catalog.rules(folder, "{}")).send(ESTATE).send(Hive.table("d.u"), Trino.table("d.u"));
        assertThat(plain.send(Hive.dropTable("d.u")).deleted()).containsExactly("d.u@primary_storage", "d.u@primary");
        String rulesBefore = plain.deletionOf("d.u@primary").rules();

        plain.restart(Catalog.shippedRules(), EngineSettings.DEFAULT);

        assertThat(plain.send(Hive.dropTable("d.t")).deleted()).contains("lake.d.t@trino");
        assertThat(plain.live()).contains("lake.d.u@trino");
        assertThat(plain.deletionOf("d.t@primary").rules()).isNotEqualTo(rulesBefore);
    }

    @Test
    void theChildRuleTakesShellsButNotNamesThatOnlyLookAlike() {
        catalog.send(
                Hive.process("p", List.of("d.unseen", "d2.t"), List.of()),
                upsert(entity("hive_table", "d.t@other", "name", "t")),
                Hive.dropDatabase("d"));

        assertThat(catalog.deletionOf("d.unseen@primary").rule()).isEqualTo("child");
        assertThat(catalog.shells()).containsExactly("d2.t@primary");
        assertThat(catalog.live()).contains("d.t@other", "p");
    }

    @Test
    void aProcessGoesWithItsLastOutput() {
        catalog.send(Hive.table("d.u"), Hive.process("p", List.of(), List.of("d.t", "d.u")));
        assertThat(catalog.send(Hive.dropTable("d.t")).deleted()).doesNotContain("p");
        assertThat(catalog.send(Hive.dropTable("d.u")).deletionOf("p").rule()).isEqualTo("managed");
    }

    @Test
    void depthIsNoLimit() {
        DeleteRules rules = Catalog.rules(
                folder,
                "{'entityDefs': [{'name': 'step', 'superTypes': ['Referenceable'], 'attributeDefs': [{'name': 'before', 'typeName': 'step', 'isOptional': true, 'isInverseComposite': true}]}]}");
        Engine engine = new Engine(rules, EngineSettings.DEFAULT, GraphState.inMemory());
        Draft[] chain = IntStream.range(1, 50_000)
                .mapToObj(i -> entity(
                        "step",
                        "s" + i,
                        "before",
                        Map.of("typeName", "step", "uniqueAttributes", Map.of("qualifiedName", "s" + (i - 1)))))
                .toArray(Draft[]::new);
        engine.apply(Messages.notification(upsert(chain), 1, false), new Source("hook", 0, 0), 0, event -> {});
        List<Integer> depths = new ArrayList<>();

        engine.apply(
                Messages.notification(delete("step", "s0"), 2, false),
                new Source("hook", 0, 1),
                0,
                event -> depths.add(event.deletion().depth()));

        assertThat(depths).hasSize(50_000).startsWith(49_999).endsWith(0);
    }

    @Test
    void referencesCountInsideArraysMapsAndStructs() {
        Catalog reports = Catalog.with(Catalog.rules(folder, """
                {'structDefs': [{'name': 'slot', 'attributeDefs': [
                   {'name': 'own', 'typeName': 'chart', 'isOptional': true, 'constraints': [{'type': 'ownedRef'}]}, {'name': 'seen', 'typeName': 'chart', 'isOptional': true}]}],
                 'entityDefs': [{'name': 'chart', 'superTypes': ['Referenceable']}, {'name': 'report', 'superTypes': ['Referenceable'], 'attributeDefs': [
                   {'name': 'slots', 'typeName': 'map<string,array<slot>>', 'isOptional': true}]}]}
                """));
        reports.send(upsert(
                entity("chart", "a"),
                entity("chart", "b"),
                entity(
                        "report",
                        "r",
                        "slots",
                        Map.of("top", List.of(Map.of("own", ref("chart", "a"), "seen", ref("chart", "b")))))));

        assertThat(reports.attributes("r").toString())
                .contains(reports.node("a").guid().toString());
        assertThat(reports.send(delete("report", "r")).deleted()).containsExactly("a", "r");
    }

    @Test
    void anInverseReferenceMakesAChildOwnedThoughOnlyTheChildNamesTheParent() {
        Catalog boxes = Catalog.with(
                Catalog.rules(
                        folder,
                        "{'entityDefs': [{'name': 'box', 'superTypes': ['Referenceable']}, {'name': 'item', 'superTypes': ['Referenceable']}]}",
                        "{'action': 'ADD_ATTRIBUTE', 'typeName': 'box', 'actionParams': [{'name': 'items', 'dataTypeName': 'array<item>', 'multiplicity': 'collection', 'isComposite': true, 'reverseAttributeName': 'box'}]}",
                        "{'action': 'ADD_ATTRIBUTE', 'typeName': 'item', 'actionParams': [{'name': 'box', 'dataTypeName': 'box', 'multiplicity': 'optional', 'reverseAttributeName': 'items'}]}"));
        boxes.send(
                upsert(
                        entity("box", "x"),
                        entity("box", "y"),
                        entity("item", "a", "box", ref("box", "x")),
                        entity("item", "b", "box", ref("box", "x"))),
                upsert(entity("item", "b", "box", ref("box", "y"))));

        assertThat(boxes.send(delete("box", "x")).deleted()).containsExactly("a", "x");
    }

    @Test
    void aSupertypeAndANameThatFitTwoEntitiesDeleteNeither() {
        catalog.send(upsert(entity("hdfs_path", "d.t@primary", "name", "t", "path", "/t")));

        assertThat(catalog.refusal(delete("DataSet", "d.t@primary")))
                .startsWith("BAD_REFERENCE")
                .contains("hdfs_path", "hive_table");
    }

    @ParameterizedTest
    @EnumSource
    void aDeleteByGuidSparesTheNamesNextHolder(DeleteMode mode) {
        HookMessage byGuid = new HookMessage.Delete(
                List.of(new Reference(
                        catalog.node("d.t@primary").guid().toString(),
                        "hive_table",
                        Map.of("qualifiedName", "d.t@primary"),
                        null)),
                true,
                mode);
        assertThat(catalog.send(byGuid).deleted()).contains("d.t@primary");

        assertThat(catalog.send(Hive.table("d.t", "a")).send(byGuid).deleted()).isEmpty();
    }
}
