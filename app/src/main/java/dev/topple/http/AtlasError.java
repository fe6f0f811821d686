package dev.topple.http;

/** An error that Atlas has a code of its own for, such as {@code 404-00-005}, which starts with the status. */
final class AtlasError extends RuntimeException {
    final String code;

    AtlasError(String code, String message) {
        super(message, null, false, false);
        this.code = code;
    }

    int status() {
        return Integer.parseInt(code.substring(0, 3));
    }
}
