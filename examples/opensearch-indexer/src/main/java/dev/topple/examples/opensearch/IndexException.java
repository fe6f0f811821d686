package dev.topple.examples.opensearch;

/** A fault that trying again would not mend. */
final class IndexException extends RuntimeException {
    IndexException(String message) {
        super(message);
    }
}
