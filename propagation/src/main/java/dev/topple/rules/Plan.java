package dev.topple.rules;

import com.google.common.hash.Hashing;
import dev.topple.model.entity.Guid;
import java.util.Collection;
import java.util.HexFormat;
import java.util.Map;

/**
 * What a delete would do. {@code explain} prints it, and the engine carries it out.
 *
 * @param reached by guid, each after all that it leads to: children before their parents, and a root last
 * @param size how many of them are deleted, and not spared
 * @param complete false if the walk stopped at its limit. What it has is then a set of whole branches.
 */
public record Plan(Map<Guid, Step> reached, int size, boolean complete) {
    public Collection<Step> steps() {
        return reached.values();
    }

    public boolean deletes(Guid guid) {
        Step step = reached.get(guid);
        return step != null && !step.spared();
    }

    /** Equal for plans that delete the same entities. */
    public String fingerprint() {
        long sum = complete ? 0 : 1;
        for (Step step : steps()) {
            sum += step.spared()
                    ? 0
                    : Hashing.murmur3_128()
                            .newHasher()
                            .putLong(step.guid().high())
                            .putLong(step.guid().low())
                            .hash()
                            .asLong();
        }
        return HexFormat.of().toHexDigits(sum);
    }
}
