package dev.topple.stream;

import dev.topple.kafka.Layout;
import dev.topple.kafka.Offsets;
import dev.topple.recovery.EstateLog;
import java.util.Map;

/**
 * What the tasks of one run of Streams share.
 *
 * @param rules the fingerprint of all the settings that shape a result
 * @param standings by estate, for those that this instance has
 * @param startedAt when the run began
 */
record Surroundings(
        ServiceSettings settings,
        String rules,
        Layout layout,
        Offsets offsets,
        Meters meters,
        Repairs repairs,
        CrashNote crashNote,
        Map<String, Standing> standings,
        long startedAt) {
    EstateLog estate(int partition) {
        return new EstateLog(settings.cluster(), offsets, layout, partition, rules, startedAt);
    }
}
