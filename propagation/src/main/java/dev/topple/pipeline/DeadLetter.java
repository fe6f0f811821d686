package dev.topple.pipeline;

import dev.topple.model.hook.Refusal;
import java.util.List;

/**
 * A record that was refused, and why.
 *
 * @param otherParts if the record completed a split message, the rest of it. Readable only while this is being handled.
 */
public record DeadLetter(Input record, Refusal.Reason reason, String detail, Iterable<Input> otherParts) {
    public DeadLetter(Input record, Refusal refusal) {
        this(record, refusal.reason(), refusal.detail(), List.of());
    }
}
