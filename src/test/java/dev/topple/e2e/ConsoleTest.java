package dev.topple.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.topple.fixtures.Hive;
import dev.topple.fixtures.Messages;
import dev.topple.fixtures.Trino;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** One instance and one browser serve them all, and each test has a database of its own. */
class ConsoleTest {
    private static final String READER = "reader-secret-0123456789";

    @AutoClose
    private static Browser user;

    @AutoClose
    private static Deployment topple;

    private static Operator ops;

    @BeforeAll
    static void start() {
        user = new Browser();
        topple = Operator.withToken(new Deployment())
                .set("http.tokens.guest.secret", READER)
                .set("limits.cascade", 100);
        ops = new Operator(topple.run(), Operator.ADMIN);
    }

    @BeforeEach
    void openAsAdmin() {
        user.open(ops.url());
        signIn(Operator.ADMIN);
    }

    @AfterEach
    void browserReportsNoErrors() {
        assertThat(user.errors()).isEmpty();
    }

    @Test
    void explainsDeletesAndRestoresADatabase() {
        topple.send(
                Hive.database("shop"),
                Hive.table("shop.a", "x"),
                Trino.catalog(),
                Trino.schema("shop"),
                Trino.table("shop.a", "x"));
        explain("shop");
        List<String> before = live("shop");
        user.sees("A delete would take 7 entities", "1 hive_table", "1 trino_column");
        user.seesInGraph("shop.a@primary\nhive_table", "inverseComposite", "propagateDelete", "owned");
        user.clickInGraph("shop.a.x@primary");
        user.sees("hive_table shop.a@primary → owned", "hive_column shop.a.x@primary");

        user.click("Delete…");
        user.click("Cancel");
        confirm("Delete");
        user.sees("Done: 7 deleted", "by ops");
        assertThat(live("shop")).isEmpty();

        user.click("Cascades");
        user.click("shop@primary");
        user.seesInGraph("shop.a.x@primary\nhive_column");
        confirm("Restore");
        user.sees("7 restored");
        assertThat(live("shop")).hasSize(4).isEqualTo(before);
    }

    @Test
    void deletesNothingIfThePlanHasChangedSinceItWasShown() {
        topple.send(Hive.database("moving"));
        explain("moving");
        topple.send(Hive.table("moving.late", "x"));
        topple.settle();

        confirm("Delete");

        user.sees("Cannot delete", "changed", "A delete would take 4 entities");
        assertThat(live("moving")).hasSize(4);
    }

    @Test
    void deletesOnlyWhatIsOwnedAndForGoodWhenAsked() {
        topple.send(Hive.database("narrow"), Trino.catalog(), Trino.schema("narrow"));
        explain("narrow");
        user.sees("would take 2 entities");
        user.click("Only what it owns");
        user.sees("would take 1 entity");

        user.click("Delete…");
        user.click("Delete for good");
        user.confirm();

        user.sees("Done: 1 deleted", "deleted for good");
        assertThat(live(Trino.name("narrow"))).hasSize(1);
    }

    @Test
    void unfoldsALargeFanByMouseAndByKeyboard() {
        topple.send(Hive.database("wide"), Hive.table("wide.t", Warehouse.columns(20)));
        explain("wide");
        user.clickInGraph("18 more hive_column");
        user.seesInGraph("8 more hive_column");

        user.press("List");
        user.press("8 more hive_column");

        user.noLongerSees("more hive_column");
        assertThat(user.graph())
                .filteredOn(label -> label.endsWith("hive_column"))
                .hasSize(20)
                .doesNotHaveDuplicates();
    }

    @Test
    void discardsOrReleasesAHeldCascade() {
        topple.send(Hive.database("big"), Hive.table("big.t", Warehouse.columns(120)));
        explain("big");
        user.sees("A delete would be held");
        confirm("Delete");
        user.sees("nothing is deleted yet");
        confirm("Discard");
        user.sees("big@primary discarded");
        assertThat(live("big")).hasSize(123);

        topple.send(Hive.dropDatabase("big"));
        topple.settle();
        user.click("Held");
        user.click("big@primary");
        confirm("Release");

        user.sees("big@primary deleted");
        assertThat(live("big")).isEmpty();
    }

    @Test
    void showsHtmlInNamesAndDeadLettersAsText() {
        String html = "<em>a&amp;b#</em>";
        topple.send(Hive.database(html), Messages.upsert(Messages.entity(html, "x")));
        topple.send(topple.hookTopic(), 0, List.of(html.getBytes(UTF_8)));
        explain(html);
        user.seesInGraph(html + "@primary\nhive_db");
        user.click("List");
        user.click("hive_db " + html);
        user.click("Delete…");
        seesAsText("Delete " + html + "@primary?");
        user.confirm();
        user.sees("Done: 1 deleted");
        user.click("Cascades");
        user.sees("Each delete");
        seesAsText(html + "@primary");

        user.click("Dead letters");
        user.sees("Records that Topple refused");
        seesAsText(html);
        String newest = ops.get("/dead-letters").at("/items/0/id").asText();
        user.click(newest);
        user.sees("Dead letter " + newest);
        seesAsText(html);
        confirm("Retry");
        user.sees("1 refused again", "1 sent");
    }

    @Test
    void asksAgainForAnUnknownTokenAndOffersAReaderNoChanges() {
        topple.send(Hive.database("locked"));
        user.click("Sign out");
        user.type("Token", "not-the-secret", Keys.ENTER);
        user.sees("Topple does not know that token");
        signIn(READER);
        explain("locked");

        user.reload();

        user.sees("guest (read-only)", "A delete would take");
        assertThat(user.isEnabled("Delete…")).isFalse();
    }

    @Test
    void saysWhenNothingMatchesAndShowsTheStatus() {
        user.type("Name starts with", "nowhere");
        user.sees("No live entity matches");

        user.click("Status");

        user.sees("Messages a second", "Lag, in records", "default", ops.url().replace("http://", ""));
    }

    private static void signIn(String token) {
        user.type("Token", token, Keys.ENTER);
        user.sees("Name starts with");
    }

    private static void explain(String database) {
        topple.settle();
        user.type("Name starts with", database + Hive.NAMESPACE);
        user.click(database + Hive.NAMESPACE);
        user.sees("A delete would take");
    }

    private static void confirm(String verb) {
        user.click(verb + "…");
        user.confirm();
    }

    private static void seesAsText(String text) {
        user.sees(text);
        assertThat(user.count("em")).isZero();
    }

    /** The guids of the live entities whose names start so. */
    private static List<String> live(String prefix) {
        return ops.all("/entities?limit=1000&prefix=" + prefix).stream()
                .map(entity -> entity.get("guid").asText())
                .toList();
    }
}
