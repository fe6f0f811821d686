package dev.topple.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.topple.graph.GraphState;
import dev.topple.model.command.Action;
import dev.topple.model.entity.Source;
import org.junit.jupiter.api.Test;

class PositionsTest {
    private final Positions positions = new Positions(GraphState.inMemory());

    @Test
    void skipsARecordThatComesAgainHoweverLateItIsReceived() {
        assertThat(advance(0, 100, 1000)).isTrue();
        assertThat(advance(1, 90, 1000)).isTrue();

        assertThat(advance(0, 100, 2000)).isFalse();
        assertThat(advance(1, 90, 2000)).isFalse();
        assertThat(advance(2, 80, 2000)).isTrue();
    }

    @Test
    void readsATopicThatWasMadeAnewButNotItsFormerRecordsAgain() {
        advance(0, 100, 1000);
        advance(1, 101, 1000);
        assertThat(advance(0, 200, 2000)).isTrue();

        assertThat(advance(1, 101, 1000)).isFalse();
        assertThat(advance(0, 200, 2000)).isFalse();
        assertThat(advance(1, 50, 2001)).isTrue();
    }

    @Test
    void noticesALossThatReadingHasAlreadySkipped() {
        advance(0, 100, 1000);
        advance(2, 102, 2000);

        assertThat(checkStart(2, 0)).isEqualTo(new Positions.LostRange("hook", 0, 1, 1));
    }

    @Test
    void findsNoLossInWhatWasReadOrExpiredBeforeTheFirstStart() {
        advance(5, 100, 1000);
        advance(6, 101, 1000);

        assertThat(checkStart(5, 5)).isNull();
        assertThat(checkStart(7, 5)).isNull();
    }

    @Test
    void doesNotRaiseAClearedAlertAgain() {
        assertThat(checkStart(3, 0)).isEqualTo(new Positions.LostRange("hook", 0, 0, 2));
        positions.clearLost();

        assertThat(checkStart(3, 0)).isNull();
        assertThat(checkStart(5, 0)).isEqualTo(new Positions.LostRange("hook", 0, 3, 4));
    }

    @Test
    void tellsTopicsApartByIdThoughAnOldTimestampWasAhead() {
        advance("old", 0, 9_999_999, 1000);

        assertThat(advance("new", 0, 200, 2000)).isTrue();
        assertThat(advance("new", 0, 200, 2001)).isFalse();
        assertThat(positions.lastApplied("hook", "newer", 0)).isEqualTo(-1);
    }

    @Test
    void doesNotRepeatWhatItReadOfANewTopicUnderTheOldId() {
        advance("old", 0, 100, 1000);
        advance("old", 1, 101, 1000);
        assertThat(advance("old", 0, 200, 2000)).isTrue();

        assertThat(advance("new", 0, 200, 3000)).isFalse();
        assertThat(advance("new", 1, 201, 3000)).isTrue();
        assertThat(advance("newer", 0, 50, 4000)).isTrue();
    }

    @CanIgnoreReturnValue
    private boolean advance(long offset, long timestamp, long receivedAt) {
        return advance(null, offset, timestamp, receivedAt);
    }

    @CanIgnoreReturnValue
    private boolean advance(String topicId, long offset, long timestamp, long receivedAt) {
        return positions.advance(new Input(
                new Source("hook", 0, offset), topicId, 0, Input.Channel.HOOK, timestamp, receivedAt, null, null));
    }

    private Positions.LostRange checkStart(long start, long committed) {
        return positions.check(new Action.CheckLogStart("hook", 0, start, committed));
    }
}
