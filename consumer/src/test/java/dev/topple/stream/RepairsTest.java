package dev.topple.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.topple.model.entity.Source;
import dev.topple.recovery.GraphProof.Copy;
import dev.topple.stream.Repairs.Cure;
import org.junit.jupiter.api.Test;

/** A record is given up only once a restore and a rebuild have both failed on it. */
class RepairsTest {
    private final Repairs repairs = new Repairs();

    @Test
    void theSameRecordGetsEachCureInTurn() {
        assertThat(damagedAt(7)).isEqualTo(Cure.RESTORE);
        assertThat(damagedAt(7)).isEqualTo(Cure.REBUILD);
        repairs.wiped(0, false);
        assertThat(repairs.mustRebuild(0)).isTrue();
        repairs.settled(0);

        assertThat(damagedAt(7)).isEqualTo(Cure.NONE);
    }

    @Test
    void damageThatOtherRecordsMeetIsANewCase() {
        for (int offset = 0; offset < 4; offset++) {
            assertThat(damagedAt(offset)).isEqualTo(Cure.RESTORE);
        }
    }

    @Test
    void aDiskThatSpoilsEveryCopyNeverCostsTheRecord() {
        for (int time = 0; time < 4; time++) {
            assertThat(damagedAt(7)).isEqualTo(Cure.RESTORE);
            repairs.wiped(0, true);
            repairs.settled(0);
        }
    }

    @Test
    void aCopyThatWasReadAtTheStartIsNotTheOneThatAProofAskedFor() {
        repairs.startedEmpty(0);
        assertThat(repairs.copy(0)).isEqualTo(Copy.READ_SINCE_START);

        repairs.wiped(0, true);
        assertThat(repairs.copy(0)).isEqualTo(Copy.READ_AGAIN);
    }

    private Cure damagedAt(long offset) {
        return repairs.damaged(0, new Source("journal", 0, offset));
    }
}
