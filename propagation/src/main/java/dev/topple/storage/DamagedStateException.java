package dev.topple.storage;

/** The store holds something that no release wrote that way. Another copy of the graph may be sound. */
public final class DamagedStateException extends StoreException {
    DamagedStateException(String how) {
        super("Cannot read a state record: " + how + ".");
    }
}
