package dev.topple.model.typedef;

/** A model or patch that cannot be used. The message names the cause. */
public final class ModelException extends RuntimeException {
    ModelException(String message) {
        super(message);
    }

    ModelException(String message, Throwable cause) {
        super(message, cause);
    }
}
