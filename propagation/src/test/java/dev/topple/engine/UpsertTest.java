package dev.topple.engine;

import static dev.topple.fixtures.Messages.draft;
import static dev.topple.fixtures.Messages.entity;
import static dev.topple.fixtures.Messages.map;
import static dev.topple.fixtures.Messages.ref;
import static dev.topple.fixtures.Messages.update;
import static dev.topple.fixtures.Messages.upsert;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.google.common.collect.Lists;
import dev.topple.Catalog;
import dev.topple.fixtures.Hive;
import dev.topple.model.entity.DeleteMode;
import dev.topple.model.entity.EntityEvent;
import dev.topple.model.entity.Guid;
import dev.topple.model.hook.Draft;
import dev.topple.model.hook.HookMessage;
import dev.topple.model.hook.Reference;
import dev.topple.pipeline.DeadLetter;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UpsertTest {
    private final Catalog catalog = Catalog.shipped().send(Hive.database("d"), Hive.table("d.t", "a", "b"));

    @Test
    void aMessageThatChangesNothingEmitsNothing() {
        assertThat(catalog.send(Hive.table("d.t", "a", "b"), update("hive_table", "d.t@primary", "comment", null))
                        .events)
                .isEmpty();
    }

    @Test
    void aColumnThatDropsOutOfTheListIsDeletedAndOnlyItsTableIsUpdated() {
        assertThat(told(catalog.send(Hive.table("d.t", "a"))))
                .containsExactly("ENTITY_UPDATE d.t@primary", "ENTITY_DELETE d.t.b@primary");
    }

    @Test
    void aColumnThatMovesToThePartitionKeysStays() {
        catalog.send(update(
                "hive_table",
                "d.t@primary",
                "columns",
                List.of(ref("hive_column", "d.t.a@primary")),
                "partitionKeys",
                List.of(ref("hive_column", "d.t.b@primary"))));

        assertThat(told(catalog)).containsExactly("ENTITY_UPDATE d.t@primary");
    }

    @Test
    void aColumnHasOneTableSoItsFormerOneCannotTakeIt() {
        catalog.send(upsert(entity(
                "hive_table", "e.u@primary", "name", "u", "columns", List.of(ref("hive_column", "d.t.b@primary")))));

        assertThat(catalog.neighbours("d.t.b@primary")).containsExactly("e.u@primary");
    }

    @Test
    void attributesAreKeptAsSent() {
        catalog.send(
                upsert(entity(
                        "hive_table",
                        "d.u@primary",
                        "name",
                        "u",
                        "retention",
                        "7",
                        "undeclared",
                        List.of(1, 2.5),
                        "owner",
                        "etl")),
                update("hive_table", "d.u@primary", "owner", null));

        assertThat(catalog.attributes("d.u@primary"))
                .isEqualTo(Map.of(
                        "qualifiedName",
                        "d.u@primary",
                        "name",
                        "u",
                        "retention",
                        "7",
                        "undeclared",
                        List.of(1L, new BigDecimal("2.5"))));
    }

    @Test
    void aShellIsSilentUntilItIsCompletedOrDeleted() {
        assertThat(told(catalog.send(Hive.process("p", List.of("d.u", "d.v"), List.of()))))
                .containsExactly("ENTITY_CREATE p");
        Guid shell = catalog.node("d.u@primary").guid();

        assertThat(told(catalog.send(Hive.table("d.u")))).contains("ENTITY_CREATE d.u@primary");
        assertThat(catalog.node("d.u@primary").guid()).isEqualTo(shell);
        assertThat(catalog.send(Hive.dropTable("d.v")).events)
                .singleElement()
                .extracting(event -> event.entity().incomplete())
                .isEqualTo(true);
    }

    @Test
    void aReferenceByRealGuidFindsTheEntityAndFailsForAnUnknownOne() {
        catalog.send(upsert(entity(
                "trino_table",
                "x",
                "name",
                "x",
                "hive_table",
                Reference.byGuid(catalog.node("d.t@primary").guid().toString()))));
        assertThat(catalog.neighbours("x")).containsExactly("d.t@primary");

        assertThat(catalog.refusal(upsert(entity(
                        "trino_table",
                        "y",
                        "name",
                        "y",
                        "hive_table",
                        Reference.byGuid("0b7e0c0e-0000-4000-8000-000000000000")))))
                .startsWith("BAD_REFERENCE At entities.entities[0].hive_table[0].guid");
    }

    @Test
    void aRecreatedEntityGetsANewGuidEvenFromTheSamePlaceInAnotherTopic() {
        Catalog files = Catalog.shipped();
        Set<Guid> guids = new HashSet<>();
        for (String topic : List.of("a", "b", "c")) {
            guids.add(files.at(0, topic, Hive.database("d")).node("d@primary").guid());
            files.at(0, topic, new HookMessage.Delete(Hive.dropDatabase("d").targets(), true, DeleteMode.HARD));
        }
        assertThat(guids).hasSize(3);
    }

    @Test
    void idsDoNotDependOnTheTopicsName() {
        assertThat(Catalog.shipped().at(5, "one", Hive.table("d.t", "a")).events)
                .extracting(EntityEvent::id, EntityEvent::entity)
                .isEqualTo(Lists.transform(
                        Catalog.shipped().at(5, "two", Hive.table("d.t", "a")).events,
                        event -> tuple(event.id(), event.entity())));
    }

    @Test
    void eventsDoNotDependOnTheOrderOfKeys() {
        HookMessage.Upsert table = Hive.table("d.t", "a");
        Draft first = table.entities().get(0);
        Draft reordered = draft(
                first.typeName(),
                first.guid(),
                new TreeMap<>(first.attributes()).descendingMap(),
                new TreeMap<>(first.relationships()));

        assertThat(Catalog.shipped()
                        .send(new HookMessage.Upsert(List.of(reordered), new TreeMap<>(table.referred())))
                        .events)
                .isEqualTo(Catalog.shipped().send(table).events);
    }

    @Test
    void refusesBadEntitiesAndNamesThePlace() {
        Draft good = Hive.database("never").entities().get(0);

        assertThat(catalog.refusal(upsert(good, entity("hive_tabel", "x"))))
                .isEqualTo(
                        "UNKNOWN_TYPE At entities.entities[1].typeName: the model has no type 'hive_tabel'. Did you mean 'hive_table'?");
        assertThat(catalog.refusal(upsert(good, entity("hive_table", "x"))))
                .startsWith("MISSING_ATTRIBUTE At entities.entities[1].attributes.name");
        assertThat(catalog.refusal(upsert(entity("hive_table", "x", "name", "x", "retention", "soon"))))
                .isEqualTo(
                        "INVALID_ATTRIBUTE At entities.entities[0].attributes.retention: expected a value of type int, found \"soon\".");
        assertThat(catalog.refusal(upsert(
                        entity("hive_storagedesc", "x", "compressed", true, "sortCols", List.of(Map.of("col", "a"))))))
                .startsWith("MISSING_ATTRIBUTE At entities.entities[0].attributes.sortCols[0].order");
        assertThat(catalog.refusal(upsert(good, entity("hive_table", "x", "name", "x", "db", Reference.byGuid("-9")))))
                .startsWith("BAD_REFERENCE At entities.entities[1].attributes.db.guid");
        assertThat(catalog.refusal(
                        upsert(entity("hive_table", "x", "name", "x", "db", ref("hive_table", "d.t@primary")))))
                .endsWith("expected a hive_db, found a hive_table.");
        assertThat(catalog.refusal(upsert(
                        good,
                        draft(
                                "hive_db",
                                good.guid(),
                                map("qualifiedName", "e", "name", "e", "clusterName", "c"),
                                map()))))
                .contains("is also the guid of");
        assertThat(catalog.refusal(upsert(entity("Referenceable", "x".repeat(70_000)))))
                .startsWith("TOO_LARGE");
    }

    @Test
    void refusesANameThatWouldBeStoredAsAnother() {
        catalog.record(
                "{'type': 'ENTITY_DELETE', 'typeName': 'hive_table', 'attribute': 'qualifiedName', 'attributeValue': 'd.\\ud800@primary'}");

        assertThat(catalog.deadLetters)
                .singleElement()
                .extracting(DeadLetter::detail)
                .asString()
                .contains("not valid Unicode");
    }

    @Test
    void findsAnEntityByAFurtherUniqueAttribute(@TempDir Path folder) {
        Catalog jobs = Catalog.with(
                Catalog.rules(
                        folder,
                        "{'entityDefs': [{'name': 'job', 'superTypes': ['Referenceable'], 'attributeDefs': [{'name': 'id', 'typeName': 'string', 'isUnique': true}]}]}"));
        Function<String, HookMessage> deleteById =
                id -> new HookMessage.Delete(List.of(new Reference(null, "job", Map.of("id", id), null)), true, null);
        jobs.send(upsert(entity("job", "j", "id", "old")), upsert(entity("job", "j", "id", "new")));

        assertThat(jobs.refusal(upsert(entity("job", "k", "id", "new")))).contains("must be unique");
        assertThat(jobs.send(deleteById.apply("old")).deleted()).isEmpty();
        assertThat(jobs.send(deleteById.apply("new")).deleted()).containsExactly("j");
    }

    @Test
    void ignoresHivesScratchTablesAndTheLineageThatReadsOnlyThem() {
        catalog.send(
                Hive.database("_dummy_database"),
                Hive.tableWithDdl("d.Values__Tmp__Table__1", List.of("a"), 1),
                Hive.insert("_dummy_database._dummy_table", "d.t", List.of("a"), 1));
        assertThat(catalog.events).isEmpty();

        assertThat(told(catalog.send(Hive.process("p", List.of("d._dummy_table", "d.t"), List.of("d.t")))))
                .containsExactly("ENTITY_CREATE p");
        assertThat(catalog.shells()).isEmpty();
    }

    @Test
    void aNewIgnorePatternDeletesNothingThatIsStored() {
        catalog.restart(
                Catalog.shippedRules(),
                new EngineSettings(
                        DeleteMode.SOFT,
                        100,
                        100,
                        Duration.ofDays(1),
                        List.of(Pattern.compile("d\\.tmp_.*@primary"), Pattern.compile(".*\\.b@primary"))));

        assertThat(catalog.send(Hive.table("d.tmp_1", "a"), Hive.table("d.t", "a", "b")).events)
                .isEmpty();
        assertThat(catalog.send(Hive.table("d.t", "b")).deleted()).containsExactly("d.t.a@primary");
    }

    private static List<String> told(Catalog catalog) {
        return catalog.events.stream()
                .map(event -> event.operation() + " " + event.entity().qualifiedName())
                .toList();
    }
}
