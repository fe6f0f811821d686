package dev.topple.api;

import static java.util.stream.Collectors.joining;

import com.google.common.net.UrlEscapers;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A path with its query. Each value is escaped, so it stays one value. */
public record Address(String text) {
    public static final String V1 = "/api/v1";

    /** Under {@link #V1}. */
    public static Address of(String... segments) {
        return new Address(Stream.of(segments)
                .map(UrlEscapers.urlPathSegmentEscaper()::escape)
                .collect(joining("/", V1 + "/", "")));
    }

    /** A null value adds nothing. */
    public Address with(String name, @Nullable Object value) {
        return value == null
                ? this
                : new Address(text + (text.contains("?") ? "&" : "?") + name + "="
                        + UrlEscapers.urlFormParameterEscaper().escape(value.toString()));
    }
}
