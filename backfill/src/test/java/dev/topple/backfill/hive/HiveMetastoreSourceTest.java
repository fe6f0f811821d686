package dev.topple.backfill.hive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.topple.backfill.BackfillException;
import dev.topple.backfill.Coverage;
import dev.topple.backfill.JdbcEndpoint;
import dev.topple.backfill.JdbcSession;
import dev.topple.backfill.Reading;
import dev.topple.backfill.hive.HiveSettings.Paging;
import dev.topple.backfill.hive.Page.IdRange;
import dev.topple.backfill.hive.TestMetastore.Server;
import dev.topple.model.wire.JsonObject;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("sources")
@ParameterizedClass
@EnumSource(Server.class)
class HiveMetastoreSourceTest {
    private final Server server;
    private TestMetastore metastore;

    HiveMetastoreSourceTest(Server server) {
        this.server = server;
    }

    @BeforeEach
    void createMetastore() throws Exception {
        metastore = new TestMetastore(server);
        metastore.createSchema();
        metastore.database(1, "shop");
        metastore.database(2, "shop_old");
        metastore.table(1, 1, "orders", "id", "amount");
        metastore.table(50, 2, "carts", "id");
        metastore.table(100, 1, "items", "sku");
    }

    @AfterEach
    void dropMetastore() throws SQLException {
        metastore.close();
    }

    private HiveMetastoreSource source(Paging paging, int size, String... databases) {
        return metastore.source(new HiveSettings("prod", Set.of(databases), paging, size, 3));
    }

    private Reading read(String... databases) {
        return Reading.of(source(Paging.RANGE, 5, databases));
    }

    @Test
    void sendsDatabasesAndThenTablesByIdWithEitherPaging() {
        Reading byRange = read();

        assertThat(byRange.subjects())
                .containsExactly(
                        "shop@prod", "shop_old@prod", "shop.orders@prod", "shop_old.carts@prod", "shop.items@prod");
        assertThat(Reading.of(source(Paging.OFFSET, 2)).messages()).isEqualTo(byRange.messages());
    }

    @Test
    void describesATableWithItsKeysAndStorageButNotThoseOfItsPartitions() {
        metastore.sql("INSERT INTO TABLE_PARAMS VALUES (1, 'comment', '%s')", "größe 数据 🙂");
        metastore.sql(
                "INSERT INTO PARTITION_KEYS VALUES (1, 'shop', 'int', NULL, 1), (1, 'day', 'date', 'sold on', 0)");
        metastore.sql("UPDATE SDS SET NUM_BUCKETS = 4, IS_COMPRESSED = true WHERE SD_ID = 1001");
        metastore.sql("INSERT INTO BUCKETING_COLS VALUES (1001, 'id', 0), (7, 'stale', 0)");
        metastore.sql("INSERT INTO SORT_COLS VALUES (1001, 'id', 1, 0)");
        metastore.sql("INSERT INTO SERDE_PARAMS VALUES (3001, 'field.delim', ',')");
        metastore.sql("INSERT INTO SDS (SD_ID, CD_ID) VALUES (7, 1)");
        metastore.sql("INSERT INTO COLUMNS_V2 VALUES (1, 'stale', 'int', NULL, 0)");

        Reading reading = read();

        assertThat(reading.get("shop.orders@prod").attributes())
                .containsEntry("comment", "größe 数据 🙂")
                .containsEntry("createTime", 1_700_000_000_000L)
                .containsEntry("lastAccessTime", 1_700_000_000_000L)
                .doesNotContainKeys("aliases", "viewOriginalText");
        assertThat(reading.targets("shop.orders@prod", "db")).containsExactly("shop@prod");
        assertThat(reading.targets("shop.orders@prod", "columns"))
                .containsExactly("shop.orders.id@prod", "shop.orders.amount@prod");
        assertThat(reading.get("shop.orders.day@prod").attributes())
                .containsAllEntriesOf(Map.of("position", 0L, "type", "date", "comment", "sold on", "owner", "etl"));
        Map<String, Object> storage = reading.get("shop.orders@prod_storage").attributes();
        assertThat(storage)
                .containsAllEntriesOf(Map.of("numBuckets", 4L, "compressed", true, "bucketCols", List.of("id")))
                .containsEntry(
                        "sortCols",
                        List.of(Map.of("typeName", "hive_order", "attributes", Map.of("col", "id", "order", 1L))));
        assertThat(JsonObject.of(storage.get("serdeInfo")).map("attributes"))
                .containsEntry("parameters", Map.of("field.delim", ","));
    }

    @Test
    void startsEachRangeAtAnIdThatExists() {
        metastore.table(4_000_000_000L, 1, "far", "id");

        assertThat(source(Paging.RANGE, 5).plan())
                .containsExactly(
                        new IdRange(1, 5),
                        new IdRange(50, 54),
                        new IdRange(100, 104),
                        new IdRange(4_000_000_000L, 4_000_000_000L));
        assertThat(source(Paging.RANGE, 5, "shop_old").plan()).containsExactly(new IdRange(50, 50));
    }

    @Test
    void provesAbsenceInItsOwnNamespaceOnly() {
        Coverage coverage = read().coverage();

        assertThat(coverage.isGone("hive_db", "dropped@prod")).isTrue();
        assertThat(coverage.isGone("hive_table", "shop.dropped@prod")).isTrue();
        assertThat(coverage.isGone("hive_table", "shop.orders@prod")).isFalse();
        assertThat(coverage.isGone("hive_table", "shop.dropped@preprod")).isFalse();
        assertThat(coverage.isGone("hive_column", "shop.orders.id@prod")).isFalse();
    }

    @Test
    void provesAbsenceInTheChosenDatabasesOnly() {
        Reading reading = read("SHOP");

        assertThat(reading.subjects()).containsExactly("shop@prod", "shop.orders@prod", "shop.items@prod");
        assertThat(reading.coverage().isGone("hive_table", "shop.dropped@prod")).isTrue();
        assertThat(reading.coverage().isGone("hive_table", "shop_old.carts@prod"))
                .isFalse();
        assertThat(reading.coverage().isGone("hive_db", "shop_old@prod")).isFalse();
    }

    @Test
    void readsADatabaseWithoutTables() {
        metastore.database(3, "empty");

        assertThat(read("empty").subjects()).containsExactly("empty@prod");
    }

    @Test
    void provesNothingByOffsetPaging() {
        assertThat(Reading.of(source(Paging.OFFSET, 2)).coverage().complete()).isEmpty();
    }

    @Test
    void neitherReadsNorCondemnsAnotherCatalog() {
        metastore.sql("UPDATE DBS SET CTLG_NAME = 'spark' WHERE DB_ID = 2");

        Reading reading = read();

        assertThat(reading.subjects()).containsExactly("shop@prod", "shop.orders@prod", "shop.items@prod");
        assertThat(reading.coverage().isGone("hive_db", "shop_old@prod")).isFalse();
        assertThat(reading.coverage().isGone("hive_table", "shop_old.carts@prod"))
                .isFalse();
    }

    @Test
    void provesNothingAboutTheTablesOfARemoteDatabase() {
        metastore.database(3, "far");
        metastore.execute("ALTER TABLE \"DBS\" ADD \"TYPE\" varchar(32) DEFAULT 'NATIVE'");
        metastore.sql("UPDATE DBS SET TYPE = 'REMOTE' WHERE DB_ID = 3");

        assertThat(read().subjects()).contains("far@prod");
        assertThat(read().coverage().isGone("hive_table", "far.t@prod")).isFalse();
        assertThat(read("far").coverage().isGone("hive_table", "far.t@prod")).isFalse();
        assertThat(read().coverage().isGone("hive_table", "shop.t@prod")).isTrue();
    }

    @Test
    void readsAMetastoreFromBeforeCatalogs() {
        metastore.sql("ALTER TABLE DBS DROP COLUMN CTLG_NAME");

        assertThat(read().subjects()).hasSize(5);
    }

    @Test
    void leavesOutAColumnListThatItCannotKnow() {
        metastore.sql(
                "UPDATE SERDES SET SLIB = '%s' WHERE SERDE_ID = 3001", "org.apache.hadoop.hive.serde2.avro.AvroSerDe");
        metastore.sql("INSERT INTO SERDE_PARAMS VALUES (3001, 'avro.schema.url', 'file:/orders.avsc')");

        Reading reading = read();

        assertThat(reading.targets("shop.orders@prod", "columns")).isNull();
        assertThat(reading.coverage().omitted()).containsExactly("column lists that only the table's SerDe knows");
    }

    @Test
    void doesNotSeeAChangeBetweenTwoQueriesOfAPage() {
        try (var pool = new MetastorePool(new JdbcEndpoint(metastore.url(), null, null), 1)) {
            List<HiveTable> before = pool.run(queries -> queries.tables("1 = 1", new IdRange(1, 5)));
            List<HiveTable> during = pool.run(queries -> {
                queries.databases();
                metastore.sql("DELETE FROM COLUMNS_V2 WHERE COLUMN_NAME = 'amount'");
                return queries.tables("1 = 1", new IdRange(1, 5));
            });
            List<HiveTable> after = pool.run(queries -> queries.tables("1 = 1", new IdRange(1, 5)));

            assertThat(during).isEqualTo(before).isNotEqualTo(after);
        }
    }

    @Test
    void cannotWrite() throws SQLException {
        try (var session = new JdbcSession(new JdbcEndpoint(metastore.url(), null, null))) {
            session.beginSnapshot();

            assertThatThrownBy(() -> session.forEach("SELECT * FROM \"TBLS\" FOR UPDATE", List.of(), row -> {}))
                    .hasMessageMatching("(?is).*read.only transaction.*");
        }
    }

    @Test
    void failsWhenAQueryFailsMidway() {
        assertThatThrownBy(() -> source(Paging.RANGE, 5)
                        .read(message -> metastore.execute("DROP TABLE IF EXISTS \"SORT_COLS\"")))
                .isInstanceOf(BackfillException.class)
                .hasMessageContainingAll("Cannot read the metastore at jdbc:", "SORT_COLS")
                .hasMessageNotContaining("password");
    }

    @Test
    void refusesAnEmptyMetastoreAndAnUnknownDatabase() {
        assertThatThrownBy(() -> read("shop", "shpo")).hasMessageContainingAll("[shpo]", "no such database");
        metastore.sql("DELETE FROM DBS");
        assertThatThrownBy(this::read).hasMessageContaining("it has no database");
    }

    @Test
    void takesAMysqlUrlAndCreatesNoDatabaseForIt() {
        assumeTrue(server != Server.POSTGRES);
        String url = metastore.url().replace("jdbc:mariadb:", "jdbc:mysql:") + "&createDatabaseIfNotExist=true";
        Function<String, Reading> read =
                at -> Reading.of(new HiveMetastoreSource(new JdbcEndpoint(at, null, null), HiveSettings.of("prod")));

        assertThat(read.apply(url).subjects()).hasSize(5);
        assertThatThrownBy(() -> read.apply(url.replace("/topple_", "/absent_")))
                .hasMessageContaining("Unknown database");
    }
}
