package dev.topple.settings;

/** Wrong settings or usage: exit status 2. The message is one line, names the cure, and holds no secret. */
public final class SettingsException extends RuntimeException {
    public SettingsException(String message) {
        super(message);
    }
}
