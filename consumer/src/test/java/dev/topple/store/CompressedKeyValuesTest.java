package dev.topple.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.topple.storage.KeyValues;
import dev.topple.storage.MemoryKeyValues;
import dev.topple.storage.StoreException;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class CompressedKeyValuesTest {
    private static final byte[] KEY = {1};

    private final KeyValues stored = new MemoryKeyValues();
    private final KeyValues store = new CompressedKeyValues(stored);

    @Test
    void aRecordWithAnyByteChangedOrCutOffIsReadOrIsAFaultOfTheStore() {
        store.put(KEY, "sales.orders.id sales.orders.total sales.orders.day".getBytes(UTF_8));
        byte[] record = stored.get(KEY);

        for (int i = 0; i < record.length; i++) {
            stored.put(KEY, Arrays.copyOf(record, i));
            assertThatThrownBy(() -> store.get(KEY)).isInstanceOf(StoreException.class);
            byte[] changed = record.clone();
            changed[i] = (byte) ~changed[i];
            stored.put(KEY, changed);
            assertThat(catchThrowable(() -> store.get(KEY)))
                    .satisfiesAnyOf(
                            thrown -> assertThat(thrown).isNull(),
                            thrown -> assertThat(thrown).isInstanceOf(StoreException.class));
        }
    }

    @Test
    void refusesALaterFormat() {
        stored.put(KEY, new byte[] {2, 0});

        assertThatThrownBy(() -> store.get(KEY)).hasMessageContaining("format 2");
    }
}
