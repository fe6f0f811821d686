package dev.topple.backfill;

/** A source cannot be read. The message is fit to show, and holds no password. */
public final class BackfillException extends RuntimeException {
    public BackfillException(String message) {
        super(message);
    }

    public BackfillException(String message, Throwable cause) {
        super(message, cause);
    }
}
