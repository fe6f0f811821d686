package dev.topple.model.wire;

import java.util.HexFormat;
import java.util.regex.Pattern;

/** Keeps names and errors from messages as text in a terminal or a log: they cannot start a line or move the cursor. */
public final class Printable {
    private static final Pattern CONTROLS =
            Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\x{202A}-\\x{202E}\\x{2066}-\\x{2069}]");

    private Printable() {}

    public static String of(String text) {
        return CONTROLS.matcher(text)
                .replaceAll(control ->
                        "\\\\u" + HexFormat.of().toHexDigits(control.group().charAt(0)));
    }
}
