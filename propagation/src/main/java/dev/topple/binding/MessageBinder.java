package dev.topple.binding;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Maps;
import dev.topple.model.hook.Draft;
import dev.topple.model.hook.HookMessage;
import dev.topple.model.hook.Reference;
import dev.topple.model.hook.Refusal;
import dev.topple.model.hook.Refusal.Reason;
import dev.topple.model.type.Attribute;
import dev.topple.model.type.End;
import dev.topple.model.type.EntityType;
import dev.topple.model.type.Model;
import dev.topple.model.type.Role;
import dev.topple.model.wire.JsonObject;
import dev.topple.model.wire.ReferenceFormat;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns the drafts of one message into {@link Write}s: those at its top level, and all that they reach by guid. */
public final class MessageBinder {
    private final Model model;

    private final Map<String, Draft> referred;
    private final Map<String, Write> byGuid;
    private final List<Write> writes = new ArrayList<>();
    private final Deque<Write> waiting = new ArrayDeque<>();

    private MessageBinder(Model model, Map<String, Draft> referred) {
        this.model = model;

        this.referred = referred;
        this.byGuid = Maps.newHashMapWithExpectedSize(referred.size() + 2);
    }

    /** Each entity is followed by those that it brings with it. */
    public static List<Write> bind(Model model, HookMessage.Upsert upsert) {
        MessageBinder binder = new MessageBinder(model, upsert.referred());
        return binder.bindAll(upsert.entities().stream().map(binder::open).toList());
    }

    /** The first write is the update itself, of an entity of the given type. */
    public static List<Write> bind(Model model, HookMessage.PartialUpdate update, EntityType targetType) {
        MessageBinder binder = new MessageBinder(model, update.referred());
        return binder.bindAll(List.of(binder.register(new Write(targetType, update.entity(), true))));
    }

    private List<Write> bindAll(List<Write> topLevel) {
        for (Write first : topLevel) {
            for (Write write = first; write != null; write = waiting.poll()) {
                write.ordinal(writes.size());
                writes.add(write);
                try {
                    fill(write);
                } catch (Refusal e) {
                    throw e.within(write.draft().place());
                }
            }
        }
        return writes;
    }

    private Write open(Draft draft) {
        try {
            return register(new Write(Names.type(model, draft.typeName()), draft, false));
        } catch (Refusal e) {
            throw e.within(draft.place());
        }
    }

    private Write register(Write write) {
        String guid = write.draft().guid();
        Write other = guid == null || guid.isEmpty() ? null : byGuid.putIfAbsent(guid, write);
        String nameAttribute = requireNonNullElse(write.type().nameAttribute(), "");
        if (other != null
                && !(other.type().name().equals(write.type().name())
                        && Objects.equals(
                                other.draft().attributes().get(nameAttribute),
                                write.draft().attributes().get(nameAttribute)))) {
            throw new Refusal(
                    Reason.BAD_REFERENCE,
                    "guid",
                    JsonObject.describe(guid) + " is also the guid of the entity at "
                            + other.draft().place() + ".");
        }
        return write;
    }

    private void fill(Write write) {
        Draft draft = write.draft();
        EntityType type = write.type();
        List<String> linking = new ArrayList<>(draft.relationships().keySet());
        draft.attributes().forEach((name, value) -> {
            if (type.endsNamed(name).isEmpty()) {
                set(write, "attributes", name, List.of(), value);
            } else if (!draft.relationships().containsKey(name)) {
                linking.add(name);
            }
        });
        // In name order, so that guids and the order of events do not depend on the order of a JSON object's keys.
        Collections.sort(linking);
        linking.forEach(name -> link(write, name));
        for (String mandatory : type.mandatoryAttributes()) {
            if (draft.attributes().get(mandatory) == null
                    && draft.relationships().get(mandatory) == null) {
                if (!write.isPartial() && !atlasFillsIn(type, mandatory)) {
                    throw ValueChecker.missing(type.name(), mandatory).within("attributes");
                }
                write.attributes().remove(mandatory);
            }
        }
        for (String unique : type.uniqueAttributes()) {
            Object value = write.attributes().get(unique);
            String name = value == null ? null : Names.of("attributes." + unique, value);
            if (name != null && unique.equals(type.nameAttribute())) {
                write.name(name);
            }
        }
    }

    /** Older Hive hooks leave these out, and Atlas takes them from its clock. */
    private static boolean atlasFillsIn(EntityType type, String attribute) {
        return type.isA("hive_process") && (attribute.equals("startTime") || attribute.equals("endTime"));
    }

    /** An end may be sent in either section. A null under {@code attributes} clears no relationship. */
    private void link(Write write, String name) {
        List<End> ends = write.type().endsNamed(name);
        if (ends.isEmpty()) {
            return;
        }
        Map<String, @Nullable Object> relationships = write.draft().relationships();
        Object asAttribute = write.draft().attributes().get(name);
        if (relationships.get(name) != null || (asAttribute == null && relationships.containsKey(name))) {
            set(write, "relationshipAttributes", name, ends, relationships.get(name));
        } else if (asAttribute != null || !isRelationship(ends)) {
            set(write, "attributes", name, ends, asAttribute);
        }
    }

    private static boolean isRelationship(List<End> ends) {
        return !ends.isEmpty() && ends.get(0).is(End.Trait.RELATIONSHIP);
    }

    private void set(Write write, String section, String name, List<End> ends, @Nullable Object value) {
        Attribute declared = write.type().attributes().get(name);
        List<Target> targets = ends.isEmpty() ? List.of() : new ArrayList<>();
        try {
            if (isRelationship(ends)) {
                bindRelationship(ends, value, targets);
            } else if (declared == null) {
                write.attributes().put(name, ValueChecker.plain(value));
            } else {
                write.attributes()
                        .put(
                                name,
                                new ValueChecker(model, write.draft().versionOne())
                                        .check(declared.type(), null, value, (field, reference) -> {
                                            Role role = Role.of(declared, field);
                                            List<End> fitting = ends.stream()
                                                    .filter(end -> end.role().equals(role))
                                                    .toList();
                                            if (fitting.isEmpty()) {
                                                return null;
                                            }
                                            targets.add(target(reference, fitting));
                                            return targets.get(targets.size() - 1);
                                        }));
            }
        } catch (Refusal e) {
            throw e.within(section + "." + name);
        }
        if (!ends.isEmpty()) {
            boolean appends = write.type().appendOnlyEnds().contains(name)
                    || (write.isPartial() && declared != null && declared.is(Attribute.Trait.APPEND_ON_PARTIAL_UPDATE));
            write.relations().add(new Relation(name, ends, targets, appends));
        }
    }

    private void bindRelationship(List<End> ends, @Nullable Object value, List<Target> targets) {
        if (!(value instanceof List<?> list)) {
            if (value != null) {
                targets.add(target(value, ends));
            }
            return;
        }
        if (list.size() > 1 && ends.stream().allMatch(end -> end.is(End.Trait.SINGLE))) {
            throw new Refusal(Reason.BAD_REFERENCE, "", "expected one reference, found a list of " + list.size() + ".");
        }
        for (Object element : list) {
            try {
                targets.add(target(element, ends));
            } catch (Refusal e) {
                throw e.within("[" + targets.size() + "]");
            }
        }
    }

    private Target target(@Nullable Object value, List<End> ends) {
        Reference reference = ReferenceFormat.read(value);
        String guid = reference.guid();
        Write write = guid == null ? null : byGuid.get(guid);
        Draft draft = guid == null || write != null ? null : referred.get(guid);
        if (draft != null) {
            write = open(draft);
            write.markReferred();
            waiting.add(write);
        }
        if (write != null) {
            return new Target(reference, fitting(ends, reference, write.type()), write);
        }
        if (guid != null && Target.isLocal(guid)) {
            throw new Refusal(
                    Reason.BAD_REFERENCE,
                    "guid",
                    "the message has no entity with the guid " + JsonObject.describe(guid) + ".");
        }
        return new Target(
                reference,
                fitting(ends, reference, reference.typeName() == null ? null : Names.type(model, reference.typeName())),
                null);
    }

    private List<End> fitting(List<End> ends, Reference reference, @Nullable EntityType type) {
        if (ends.size() == 1 && (type == null || type.isA(ends.get(0).farType()))) {
            return ends;
        }
        List<End> fitting = new ArrayList<>(ends.size());
        for (End end : ends) {
            if (type == null || type.isA(end.farType()) || model.isA(end.farType(), type.name())) {
                if (end.role().kind().equals(reference.relationshipType())) {
                    return List.of(end);
                }
                fitting.add(end);
            }
        }
        if (type != null && fitting.isEmpty()) {
            throw wrongType(ends, type.name());
        }
        return fitting;
    }

    public static Refusal wrongType(List<End> ends, String found) {
        return new Refusal(
                Reason.BAD_REFERENCE, "", "expected a " + ends.get(0).farType() + ", found a " + found + ".");
    }
}
