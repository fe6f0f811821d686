package dev.topple.engine;

import dev.topple.history.Cascade;
import java.util.List;

/**
 * What a transaction came to, in numbers.
 *
 * @param unknownTargets deletes and partial updates of names that nothing holds
 * @param lateWrites entities that were left alone because the graph has something newer
 * @param cascades those that it made or held
 */
public record Outcome(long events, int unknownTargets, int shells, int lateWrites, List<Cascade> cascades) {}
