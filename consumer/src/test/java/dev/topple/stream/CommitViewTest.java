package dev.topple.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.primitives.Ints;
import dev.topple.graph.GraphState;
import dev.topple.graph.TimeBound;
import dev.topple.storage.KeyValues;
import dev.topple.storage.MemoryKeyValues;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Each query here commits in the middle of every run, as a busy service would. */
class CommitViewTest {
    private static final int MANY = 5000;

    private final KeyValues store = new MemoryKeyValues();
    private final GraphState writer = GraphState.on(store);
    private int commits;

    /** Sets each of these records to the number of the commit. */
    private void commit(int... records) {
        commits++;
        IntStream.of(records).forEach(record -> store.put(Ints.toByteArray(record), Ints.toByteArray(commits)));
        writer.clock().tick(commits, "hook", false, TimeBound.NONE);
        writer.commit();
    }

    private static int get(KeyValues view, int record) {
        byte[] value = view.get(Ints.toByteArray(record));
        return value == null ? 0 : Ints.fromByteArray(value);
    }

    private static void readMany(KeyValues view) {
        IntStream.range(100, MANY).forEach(record -> get(view, record));
    }

    @Test
    void seesOneCommitThoughWhatItReadsChangesDuringEveryRun() {
        var answer = CommitView.read(store, view -> {
            int first = get(view, 1);
            commit(1, 2, 10 + commits);
            return List.of(
                    first,
                    get(view, 2),
                    view.keys(Ints.toByteArray(10), Ints.toByteArray(99), 99).size());
        });

        assertThat(answer).contains(new Queries.Answer<>(List.of(1, 1, 1), true));
    }

    @Test
    void provesALargeReadExactIfTheCommitsLeaveItsLaterRecordsAlone() {
        var answer = CommitView.read(store, view -> {
            int first = get(view, 1);
            commit(1, 2);
            int second = get(view, 2);
            readMany(view);
            return first - second;
        });

        assertThat(answer).contains(new Queries.Answer<>(0, true));
    }

    @Test
    void saysSoIfALargeReadMixesCommits() {
        var answer = CommitView.read(store, view -> {
            readMany(view);
            int first = get(view, 1);
            commit(1, 2);
            return first - get(view, 2);
        });

        assertThat(answer).contains(new Queries.Answer<>(-1, false));
    }

    @Test
    void passesOnAFailureOnlyIfItIsNotThatOfAMixedRead() {
        assertThat(CommitView.read(store, view -> {
                    int first = get(view, 1);
                    commit(1, 2);
                    assertFits(first, get(view, 2));
                    return "whole";
                }))
                .contains(new Queries.Answer<>("whole", true));
        assertThatThrownBy(() -> CommitView.read(store, view -> {
                    commit(1);
                    assertFits(get(view, 1), -1);
                    return "never";
                }))
                .hasMessage("They do not fit.");
    }

    private static void assertFits(int one, int other) {
        if (one != other) {
            throw new IllegalStateException("They do not fit.");
        }
    }
}
