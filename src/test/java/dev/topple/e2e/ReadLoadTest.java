package dev.topple.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.topple.fixtures.Hive;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * Many large reads at once, on a heap that is small for them. {@code -Dtopple.tables=999 -Dtopple.heap=1g} makes each plan
 * and the cascade a million entities.
 */
class ReadLoadTest {
    private static final int TABLES = Integer.getInteger("topple.tables", 100);
    private static final String PLAN = "/api/v1/plan?type=hive_db&name=d@primary";
    private static final String TABLE =
            "/api/atlas/v2/entity/uniqueAttribute/type/hive_table?attr:qualifiedName=d.t0@primary";
    private static final ExecutorService CALLERS = Executors.newCachedThreadPool();

    private static Deployment topple;
    private static DeleteReader reader;
    private static String url;

    @BeforeAll
    static void start() {
        topple = new Deployment();
        url = topple.start(Folders.fresh("data"), System.getProperty("topple.heap", "256m"))
                .awaitReady();
        reader = new DeleteReader(topple);
        Warehouse.fill(topple, topple.hookTopic(), "d", TABLES);
        Warehouse.fill(topple, topple.hookTopic(), "dropped", TABLES);
        reader.settle();
    }

    @AfterAll
    static void stop() {
        CALLERS.shutdownNow();
        reader.close();
        topple.close();
    }

    @Test
    void plansLeaveRoomForACascade() {
        List<CompletableFuture<HttpResponse<String>>> plans = ask(30, PLAN);
        topple.send(Hive.dropDatabase("dropped"));
        reader.readUntil(() -> reader.count() >= Warehouse.size(TABLES));

        assertAnsweredOrRefused(plans, "\"complete\":true", "\"size\":" + Warehouse.size(TABLES));
        String id = Operator.parse(Http.get(url + "/api/v1/cascades").body())
                .at("/items/0/id")
                .asText();
        assertAnsweredOrRefused(ask(30, "/api/v1/cascades/" + id + "/tree"), "\"size\":" + Warehouse.size(TABLES));
    }

    @Test
    void manyReadsOfWideTablesAreAnsweredOrRefused() {
        assertAnsweredOrRefused(ask(100, TABLE), "d.t0.c998@primary");
    }

    @Test
    void aFewReadsOfWideTablesAreAllAnswered() {
        assertThat(ask(12, TABLE))
                .allSatisfy(answer -> assertThat(answer.join().statusCode()).isEqualTo(200));
    }

    @Test
    void refusesOneReadThatWouldNotFit() {
        List<String> names = IntStream.range(0, TABLES)
                .mapToObj(table -> "attr_" + table + ":qualifiedName=d.t" + table + "@primary")
                .toList();

        HttpResponse<String> answer =
                Http.get(url + "/api/atlas/v2/entity/bulk/uniqueAttribute/type/hive_table?" + String.join("&", names));

        assertThat(answer.statusCode()).isEqualTo(503);
        assertThat(answer.body()).contains("MiB that a read may use");
        topple.checkAlive();
    }

    private static List<CompletableFuture<HttpResponse<String>>> ask(int times, String path) {
        return IntStream.range(0, times)
                .mapToObj(i -> CompletableFuture.supplyAsync(() -> Http.get(url + path), CALLERS))
                .toList();
    }

    private static void assertAnsweredOrRefused(List<CompletableFuture<HttpResponse<String>>> asked, String... parts) {
        List<HttpResponse<String>> answers =
                asked.stream().map(CompletableFuture::join).toList();
        topple.checkAlive();
        assertThat(answers)
                .filteredOn(answer -> answer.statusCode() != 200)
                .allSatisfy(refusal -> assertThat(refusal.body()).contains("Try again soon"));
        assertThat(answers)
                .filteredOn(answer -> answer.statusCode() == 200)
                .isNotEmpty()
                .allSatisfy(answer -> assertThat(answer.body()).contains(parts));
    }
}
