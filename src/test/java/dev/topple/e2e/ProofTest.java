package dev.topple.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.topple.fixtures.Hive;
import dev.topple.model.hook.HookMessage;
import dev.topple.storage.Rows;
import dev.topple.storage.Space;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.NavigableMap;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A local copy that is not the journal's graph is never worked on, though Streams takes it for up to date. */
class ProofTest {
    private static final int ENTITIES = 1 + 2 * 3;

    private static Deployment topple;
    private static Path data;
    private static int databases;

    private enum Fault {
        /** What a restore leaves that Streams cuts short: an earlier graph, under the latest changelog offset. */
        PARTLY_RESTORED("it stands at offset"),
        /** The same, after it has gone on as a standby: the latest bookmark, over a page that is old. */
        OUTDATED_PAGE("do not add up"),
        EMPTY("it is empty"),
        TRUNCATED_FILE("a file of the local graph is damaged"),
        /** Streams' iterator ends at the block without a word, so only the checksum tells. */
        GARBLED_FILE("do not add up");

        final String logged;

        Fault(String logged) {
            this.logged = logged;
        }
    }

    @BeforeAll
    static void deploy() {
        topple = new Deployment();
        data = Folders.fresh("data");
    }

    @AfterAll
    static void stop() {
        topple.close();
    }

    @ParameterizedTest
    @EnumSource
    void readsTheChangelogAgainAndDropsTheWholeDatabase(Fault fault) throws IOException {
        String database = "d" + databases++;
        LocalGraph local = LocalGraph.of(topple, data);
        runUntilApplied(Hive.database(database), Hive.table(database + ".early", "a"));
        NavigableMap<byte[], byte[]> early = local.read();
        runUntilApplied(Hive.table(database + ".late", "a"));
        spoil(local, fault, early);

        int before = topple.records(topple.topics().deletes()).size();
        ToppleProcess instance = runUntilApplied(Hive.dropDatabase(database));

        assertThat(topple.records(topple.topics().deletes())).hasSize(before + ENTITIES);
        assertThat(instance.output()).contains(fault.logged).doesNotContain("Rebuilding");
        Audit.assertNothingLostOrRepeated(topple);
        assertThat(topple.cli("verify").status()).isZero();
    }

    @Test
    void knowsAPartlyRestoredCopyThoughTheRecordsThatItLacksHaveExpired() {
        try (Deployment forgetful = new Deployment()) {
            Path folder = Folders.fresh("data");
            LocalGraph local = LocalGraph.of(forgetful, folder);
            forgetful.runAndStop(folder, Hive.database("d"));
            NavigableMap<byte[], byte[]> early = local.read();
            forgetful.runAndStop(folder, Hive.table("d.late"));
            local.replaceWith(early);
            forgetful.expire(forgetful.topics().journal(), -1);

            assertThat(Event.index(forgetful.runAndStop(folder, Hive.dropDatabase("d"))))
                    .isEmpty();
        }
    }

    private static void spoil(LocalGraph local, Fault fault, NavigableMap<byte[], byte[]> early) throws IOException {
        switch (fault) {
            case PARTLY_RESTORED -> local.replaceWith(early);
            case OUTDATED_PAGE -> {
                NavigableMap<byte[], byte[]> mixed = local.read();
                mixed.putAll(Maps.filterKeys(early, key -> Rows.isIn(Space.NODES, key)));
                local.replaceWith(mixed);
            }
            case EMPTY -> local.replaceWith(Collections.emptyNavigableMap());
            case TRUNCATED_FILE ->
                Files.write(local.largestFile(), Arrays.copyOf(Files.readAllBytes(local.largestFile()), 100));
            case GARBLED_FILE -> {
                byte[] bytes = Files.readAllBytes(local.largestFile());
                bytes[50] ^= 1;
                Files.write(local.largestFile(), bytes);
            }
        }
    }

    @CanIgnoreReturnValue
    private static ToppleProcess runUntilApplied(HookMessage... messages) {
        topple.send(messages);
        ToppleProcess instance = topple.start(data);
        topple.settle();
        assertThat(instance.stop()).as(instance.output()).isZero();
        return instance;
    }
}
