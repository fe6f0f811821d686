package dev.topple.replay;

/** Where a replay starts to emit, or stops: at a record's offset, or at a message's time. */
public record Bound(long value, boolean isTime) {
    /** Whether the record lies before this bound. */
    boolean isAfter(Tape.Entry entry) {
        return (isTime ? entry.time() : entry.offset()) < value;
    }
}
