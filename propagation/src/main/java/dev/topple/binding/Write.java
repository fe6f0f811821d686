package dev.topple.binding;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.topple.model.hook.Draft;
import dev.topple.model.type.EntityType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One entity of a message, checked. Equal only to itself.
 */
public final class Write {
    private final EntityType type;
    private final Draft draft;
    private final boolean partial;
    private final Map<String, @Nullable Object> attributes = new LinkedHashMap<>();
    private final List<Relation> relations = new ArrayList<>(2);
    private @Nullable String name;
    private int ordinal;
    private boolean referred;

    Write(EntityType type, Draft draft, boolean partial) {
        this.type = type;
        this.draft = draft;
        this.partial = partial;
    }

    public EntityType type() {
        return type;
    }

    public Draft draft() {
        return draft;
    }

    public boolean isPartial() {
        return partial;
    }

    /** True if the message brings it only because another entity refers to it. */
    public boolean isReferred() {
        return referred;
    }

    /** Null if the type has no unique attribute, or a partial update leaves the name alone. */
    public @Nullable String name() {
        return name;
    }

    /** Its place among the writes of the message, from 0. */
    public int ordinal() {
        return ordinal;
    }

    /** A null clears an attribute. Each reference within a value is a {@link Target}. */
    public Map<String, @Nullable Object> attributes() {
        return attributes;
    }

    /** As they will be stored. A V1 trait may hold references, which link nothing and are kept as they were sent. */
    public Map<String, Object> annotations() {
        Map<String, Object> sent = draft.annotations();
        return sent.isEmpty()
                ? sent
                : ImmutableMap.copyOf(Maps.transformValues(sent, value -> requireNonNull(ValueChecker.plain(value))));
    }

    public List<Relation> relations() {
        return relations;
    }

    void name(String checked) {
        name = checked;
    }

    void markReferred() {
        referred = true;
    }

    void ordinal(int place) {
        ordinal = place;
    }

    /** The guid that the draft came with, unless that is local to the message. */
    public @Nullable String realGuid() {
        return draft.guid() == null || draft.guid().isEmpty() || Target.isLocal(draft.guid()) ? null : draft.guid();
    }
}
