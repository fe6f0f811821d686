package dev.topple.api;

import dev.topple.history.Member;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An entity that a delete reaches, and why.
 *
 * @param from the guid that led here; null for a root
 */
public record Hop(
        String guid,
        String typeName,
        String name,
        String rule,
        @Nullable String via,
        @Nullable String from) {
    public static Hop of(Member member) {
        return new Hop(
                member.guid().toString(),
                member.typeName(),
                member.name(),
                member.rule(),
                member.via(),
                Objects.toString(member.from(), null));
    }
}
