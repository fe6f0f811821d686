package dev.topple.engine;

import dev.topple.model.entity.DeleteMode;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;

/**
 * What shapes the engine's results, besides the model.
 *
 * @param cascadeLimit a cascade that reaches more entities is held
 * @param stepSize how many entities one step of a long command works on
 * @param ignore names to leave out of creates and full updates
 */
public record EngineSettings(
        DeleteMode deleteMode, int cascadeLimit, int stepSize, Duration tombstoneAge, List<Pattern> ignore) {
    public static final EngineSettings DEFAULT =
            new EngineSettings(DeleteMode.SOFT, 1_000_000, 50_000, Duration.ofDays(30), List.of());
}
