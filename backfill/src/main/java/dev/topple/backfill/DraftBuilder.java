package dev.topple.backfill;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.topple.model.hook.Draft;
import dev.topple.model.hook.HookMessage;
import dev.topple.model.hook.Reference;
import dev.topple.model.type.EntityType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Puts together an entity of a message, with its attributes in the order given. */
public final class DraftBuilder {
    private final String typeName;
    private final String guid;
    private final String qualifiedName;
    private final Map<String, @Nullable Object> attributes = new LinkedHashMap<>();
    private final Map<String, @Nullable Object> relationships = new LinkedHashMap<>();
    private final Map<String, Draft> owned = new LinkedHashMap<>();

    /** The entity that a message is about. */
    public DraftBuilder(String typeName, String qualifiedName) {
        this(typeName, qualifiedName, "-1");
    }

    private DraftBuilder(String typeName, String qualifiedName, String guid) {
        this.typeName = typeName;
        this.guid = guid;
        this.qualifiedName = qualifiedName;
        attributes.put(EntityType.QUALIFIED_NAME, qualifiedName);
    }

    /** A null clears the stored value. */
    @CanIgnoreReturnValue
    public DraftBuilder set(String name, @Nullable Object value) {
        attributes.put(name, value);
        return this;
    }

    /** A null leaves the stored value alone. */
    @CanIgnoreReturnValue
    public DraftBuilder setIfKnown(String name, @Nullable Object value) {
        return value == null ? this : set(name, value);
    }

    /** Sets an end to a {@link Reference} or a list of them. */
    @CanIgnoreReturnValue
    public DraftBuilder link(String end, Object target) {
        relationships.put(end, target);
        return this;
    }

    /** Adds a child to this entity's message, linked back through its end {@code table}, and returns the way to it. */
    public Reference own(String relationship, String childType, String childName, Consumer<DraftBuilder> content) {
        DraftBuilder child = new DraftBuilder(childType, childName, "-" + (owned.size() + 2));
        content.accept(child.link("table", reference(relationship)));
        owned.put(child.guid, child.draft());
        return child.reference(relationship);
    }

    public HookMessage.Upsert message() {
        return new HookMessage.Upsert(List.of(draft()), owned);
    }

    private Draft draft() {
        return Draft.of(typeName, guid, attributes, relationships);
    }

    private Reference reference(String relationship) {
        return new Reference(guid, typeName, Map.of(EntityType.QUALIFIED_NAME, qualifiedName), relationship);
    }
}
