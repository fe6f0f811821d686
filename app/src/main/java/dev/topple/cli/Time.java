package dev.topple.cli;

import dev.topple.settings.Parsers;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import picocli.CommandLine;

/** Reads a time as epoch milliseconds. */
final class Time implements CommandLine.ITypeConverter<Long> {
    static final String FORMS = "2h or 3d (ago), 2027-01-31 (UTC), or 2027-01-31T09:30:00+01:00";

    @Override
    public Long convert(String text) {
        try {
            Instant time = text.contains("T")
                    ? OffsetDateTime.parse(text).toInstant()
                    : text.contains("-")
                            ? LocalDate.parse(text).atStartOfDay(ZoneOffset.UTC).toInstant()
                            : Instant.now().minus(Parsers.duration(text));
            return Math.max(0, time.toEpochMilli());
        } catch (DateTimeParseException | IllegalArgumentException | ArithmeticException e) {
            throw new CommandLine.TypeConversionException("expected a time such as " + FORMS);
        }
    }

    static String show(long time) {
        return Instant.ofEpochMilli(time).toString();
    }
}
