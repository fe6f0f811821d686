package dev.topple.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.topple.Catalog;
import dev.topple.Warehouse;
import dev.topple.fixtures.Hive;
import dev.topple.fixtures.Messages;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A type may leave the model while entities of it are stored. */
class RemovedTypesTest {
    private static final String MODEL =
            "{'entityDefs': [{'name': 'lake_table', 'superTypes': ['hive_table']}, {'name': 'lake_job', 'superTypes': ['Process']}]}";

    private Catalog catalog;

    @BeforeEach
    void storeEntitiesOfTwoTypesAndRemoveThese(@TempDir Path folder) {
        catalog = Catalog.with(Catalog.rules(folder, MODEL))
                .send(
                        Hive.table("d.u"),
                        Messages.upsert(
                                Messages.entity(
                                        "lake_table",
                                        "d.t@primary",
                                        "name",
                                        "t",
                                        "db",
                                        Messages.ref("hive_db", "d@primary")),
                                Messages.entity(
                                        "hive_column",
                                        "c",
                                        "name",
                                        "c",
                                        "type",
                                        "int",
                                        "table",
                                        Messages.ref("lake_table", "d.t@primary")),
                                Messages.entity(
                                        "lake_job",
                                        "job",
                                        "name",
                                        "job",
                                        "outputs",
                                        List.of(Messages.ref("hive_table", "d.u@primary")))));
        catalog.restart(Catalog.shippedRules(), EngineSettings.DEFAULT);
    }

    @Test
    void theirEntitiesStillGoByTheLinksThatTheyHave() {
        assertThat(catalog.send(Hive.dropDatabase("d")).live()).isEmpty();
    }

    @Test
    void theyAreListedForAsLongAsALiveEntityHasThem() {
        assertThat(catalog.engine().typesMissingFromModel()).containsExactly("lake_job", "lake_table");
        assertThat(catalog.send(Hive.dropTable("d.u")).engine().typesMissingFromModel())
                .containsExactly("lake_table");
    }

    @Test
    void aGraphThatFitsItsModelGivesNoCauseToReadItsNames() {
        Catalog sound = Catalog.shipped();
        Warehouse.log(new Random(1), 100, true)
                .messages()
                .forEach(sent -> sound.at(sent.time(), sent.topic(), sent.message()));

        assertThat(StoredTypes.unexplainedSymbols(Catalog.shippedRules(), sound.state))
                .isEmpty();
    }
}
