package dev.topple.model.command;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CaseFormat;
import com.google.common.collect.ImmutableMap;
import dev.topple.model.entity.DeleteMode;
import dev.topple.model.entity.Guid;
import dev.topple.model.hook.HookMessage;
import dev.topple.model.hook.Reference;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a command does. Times are epoch milliseconds. */
public sealed interface Action {
    /** As it is spelt in a command. */
    default String name() {
        return CaseFormat.UPPER_CAMEL.to(CaseFormat.LOWER_HYPHEN, getClass().getSimpleName());
    }

    /** Deletes an entity whatever the clocks say. If {@code plan} is set, only while the plan has that fingerprint. */
    record Delete(
            Reference target,
            boolean cascade,
            @Nullable DeleteMode mode,
            @Nullable String plan) implements Action {}

    record Restore(Guid cascade) implements Action {}

    /** Restores every cascade since a time that began at or under the named entity. */
    record RestoreUnder(String typeName, String qualifiedName, long since) implements Action {}

    record Purge(Guid cascade) implements Action {}

    record PurgeBefore(long before) implements Action {}

    record Release(Guid cascade) implements Action {}

    record Discard(Guid cascade) implements Action {}

    /** Emits every live entity again. */
    record Republish() implements Action {}

    /** Emits the deletes since a time again, except for names that are live. */
    record RepublishDeletes(long since) implements Action {}

    /** An upsert as of the command's time, in which new entities keep the guids that they come with. */
    record Import(HookMessage.Upsert entities) implements Action {}

    /**
     * An upsert of Trino tables as of the command's time. Each table keeps the columns that its list may only hide.
     *
     * @param links from a Trino catalog to the namespace of its Hive sources
     */
    record Backfill(HookMessage.Upsert entities, Map<String, String> links) implements Action {
        public Backfill {
            links = ImmutableMap.copyOf(links);
        }
    }

    /**
     * Says that a source did not have this name at the command's time. It is deleted unless the graph knows better.
     *
     * @param links from a Trino catalog to the namespace of its Hive sources
     */
    record Prune(String typeName, String qualifiedName, Map<String, String> links) implements Action {
        public Prune {
            links = ImmutableMap.copyOf(links);
        }
    }

    /**
     * Says that a whole Hive namespace has been backfilled and pruned since hook records were lost. Their alerts are
     * cleared once that is true of all the {@code namespaces}.
     *
     * @param losses their fingerprint from before the read
     */
    record MakeUp(String namespace, List<String> namespaces, String losses) implements Action {
        public MakeUp {
            requireNonNull(namespace);
            namespaces = List.copyOf(namespaces);
            requireNonNull(losses);
        }
    }

    /** Gives up on split messages that have waited too long by the command's time. */
    record ExpireParts() implements Action {}

    /** Says at which offset a hook partition now starts, and up to which one it is accounted for. */
    record CheckLogStart(String topic, int partition, long offset, long committed) implements Action {}

    /**
     * Raises an alert that lasts until it is cleared.
     *
     * @param missesRecords true if hook records may have been lost, so that the graph may lack names or keep stale ones
     */
    record Alert(String text, boolean missesRecords) implements Action {}

    /** Forgets those of these names and command results that nothing depends on any more by the command's time. */
    record Tidy(List<Name> names, List<Guid> results) implements Action {
        /** An entry of the name index. */
        public record Name(String typeName, String name) {}

        public Tidy {
            names = List.copyOf(names);
            results = List.copyOf(results);
        }
    }

    /** Asks the service to build the graph again from the journal. In a replay, which is such a graph, it does nothing. */
    record Rebuild() implements Action {}

    /** Gives entities the guids that consumers know them by. A rebuild sends it, so that later replays do the same. */
    record ChangeGuids(Map<Guid, Guid> newByOld) implements Action {
        public ChangeGuids {
            newByOld = ImmutableMap.copyOf(newByOld);
        }
    }

    /** Forgets the alerts, once their causes have been made up for. */
    record ClearAlerts() implements Action {}

    /** Does nothing. Its result proves that the graph has applied all that came before it. */
    record Checkpoint() implements Action {}

    /**
     * Records that a backfill has sent all of these scopes, apart from the {@code unread} ones.
     *
     * @param links from a Trino catalog to the namespace of its Hive sources
     */
    record Cover(List<Scope> complete, List<Scope> unread, Map<String, String> links) implements Action {
        public Cover {
            complete = List.copyOf(complete);
            unread = List.copyOf(unread);
            links = ImmutableMap.copyOf(links);
        }
    }

    /** Emits a delete for each of the documents whose entity is known to be gone. */
    record Reconcile(List<Document> documents) implements Action {
        public Reconcile {
            documents = List.copyOf(documents);
        }
    }
}
