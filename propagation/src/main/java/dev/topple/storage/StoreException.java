package dev.topple.storage;

/** The store failed, or holds what this release cannot read. Processing stops: the input is not to blame. */
public class StoreException extends RuntimeException {
    public StoreException(String message) {
        super(message);
    }

    public StoreException(String message, Throwable cause) {
        super(message, cause);
    }
}
